package order

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/rng"
)

// A path 0-1-2-3-4 with a leaf 5 on node 1, and an isolated node 6.
var tree = &graphs.Graph{Nodes: 7, Edges: []graphs.Edge{{U: 0, V: 1}, {U: 1, V: 2}, {U: 2, V: 3}, {U: 3, V: 4}, {U: 1, V: 5}}}

func TestOrdersByHand(t *testing.T) {
	for name, test := range map[string]struct {
		draw Draw
		want []string
	}{
		"none":    {None(tree), []string{"[0 1 2 3 4 5 6]"}},
		"refine":  {Refine(tree), []string{"[1 2 3 0 5 4 6]", "[1 2 3 5 0 4 6]"}},
		"breadth": {Breadth(tree), []string{"[1 2 0 5 3 4 6]", "[1 2 5 0 3 4 6]"}},
	} {
		var got []string
		for seed := range uint64(50) {
			got = append(got, fmt.Sprint(test.draw(rng.New(seed, "test"))))
		}
		if slices.Sort(got); !slices.Equal(slices.Compact(got), test.want) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

// Renumbering a graph must not change how often each entry of its matrix is an edge.
func TestMatricesAreInvariantInDistribution(t *testing.T) {
	const draws = 3000
	r := rng.New(1, "test")
	for name, order := range map[string]func(*graphs.Graph) Draw{"random": Random, "degree": Degree, "refine": Refine, "breadth": Breadth} {
		shares := map[graphs.Edge]float64{}
		for i, g := range []*graphs.Graph{tree, tree.Permute([]int{6, 4, 3, 5, 2, 0, 1})} {
			draw := order(g)
			for range draws {
				for _, e := range g.Permute(draw(r)).Edges {
					shares[e] += float64(1-2*i) / draws
				}
			}
		}
		for e, difference := range shares {
			if math.Abs(difference) > 0.06 {
				t.Errorf("%s: entry %v differs by %v", name, e, difference)
			}
		}
	}
}
