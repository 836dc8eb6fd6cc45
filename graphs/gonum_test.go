package graphs_test

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/graphnb/graphnb/graphs"
)

func ExampleGraph_Gonum() {
	g := &graphs.Graph{Nodes: 4, Edges: []graphs.Edge{{U: 2, V: 1}, {U: 0, V: 1}}}
	fmt.Println(len(topo.ConnectedComponents(g.Gonum())), "components")
	back := graphs.FromGonum(g.Gonum())
	fmt.Println(back.Nodes, back.Edges)
	// Output:
	// 2 components
	// 4 [{0 1} {1 2}]
}

func TestFromGonumSimplifies(t *testing.T) {
	weighted := simple.NewWeightedDirectedGraph(0, 0)
	for _, e := range [][3]int{{70, -5, 1}, {-5, 70, 2}, {70, 9, 3}} {
		weighted.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(e[0]), T: simple.Node(e[1]), W: float64(e[2])})
	}
	looped := multi.NewUndirectedGraph()
	for _, e := range [][2]int{{1, 2}, {2, 1}, {3, 3}} {
		looped.SetLine(looped.NewLine(multi.Node(e[0]), multi.Node(e[1])))
	}
	for want, g := range map[string]*graphs.Graph{
		"3 [-5 9 70] [{0 2} {1 2}] [[2 3]]": graphs.FromGonum(weighted),
		"3 [1 2 3] [{0 1}] []":              graphs.FromGonum(looped),
		"0 [] [] []":                        graphs.FromGonum(simple.NewUndirectedGraph()),
	} {
		if got := fmt.Sprint(g.Nodes, g.NodeNames, g.Edges, g.EdgeFeatures.Attributes); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
