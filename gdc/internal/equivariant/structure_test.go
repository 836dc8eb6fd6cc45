package equivariant

import (
	"slices"
	"testing"

	"github.com/gomlx/gomlx/backends/simplego"
	"github.com/gomlx/gomlx/pkg/core/graph"
)

// The graph is a ring of five nodes with node 5 hanging from it, and apart from those a triangle.
func TestWalksFindRingsAndReachFindsPieces(t *testing.T) {
	const nodes = 9
	a := make([][]float32, nodes)
	for i := range a {
		a[i] = make([]float32, nodes)
	}
	for _, e := range [][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}, {0, 5}, {6, 7}, {7, 8}, {8, 6}} {
		a[e[0]][e[1]], a[e[1]][e[0]] = 1, 1
	}
	out := graph.MustNewExec(simplego.GetBackend(), func(a *graph.Node) []*graph.Node {
		_, returning := walks(soft{size: graph.Const(a.Graph(), [][][]float32{{{nodes}}})}, a)
		return []*graph.Node{returning, reach(a)}
	}).MustExec([][][]float32{a})
	returning, joined := out[0].Value().([][][]float32)[0], out[1].Value().([][][]float32)[0]
	for v, want := range [][]int{{5}, {5}, {5}, {5}, {5}, nil, {3, 6}, {3, 6}, {3, 6}} {
		var lengths []int
		for i, count := range returning[v] {
			if count > 0.05 {
				lengths = append(lengths, i+2)
			}
		}
		if !slices.Equal(lengths, want) {
			t.Errorf("walks of %v steps return to node %d, want %v", lengths, v, want)
		}
		if got := joined[5][v]; (got > 0.5) != (v < 6) {
			t.Errorf("node 5 reaches node %d by %v", v, got)
		}
	}
}
