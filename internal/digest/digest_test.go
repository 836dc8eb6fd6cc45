package digest

import (
	"testing"

	"github.com/graphnb/graphnb/graphs"
)

func TestStructureIgnoresNamesAndListing(t *testing.T) {
	a := &graphs.Graph{Name: "a", Label: "x", Nodes: 3, Edges: []graphs.Edge{{U: 0, V: 1}, {U: 1, V: 2}}}
	b := &graphs.Graph{Nodes: 3, Edges: []graphs.Edge{{U: 2, V: 1}, {U: 0, V: 1}}}
	if Structure(a) != Structure(b) || Structure(a) == Structure(&graphs.Graph{Nodes: 4, Edges: a.Edges}) {
		t.Error("the hash does not follow the structure")
	}
}

func TestDatasetSeesEveryChange(t *testing.T) {
	seen := map[string]int{}
	for i, change := range []func(d *graphs.Dataset, g *graphs.Graph){
		func(*graphs.Dataset, *graphs.Graph) {},
		func(d *graphs.Dataset, _ *graphs.Graph) { d.NodeColumns.Labels = []string{"other"} },
		func(d *graphs.Dataset, g *graphs.Graph) { d.Graphs = append(d.Graphs, g) },
		func(_ *graphs.Dataset, g *graphs.Graph) { g.Label = "other" },
		func(_ *graphs.Dataset, g *graphs.Graph) { g.Target = []float64{1} },
		func(_ *graphs.Dataset, g *graphs.Graph) { g.Edges[0].V = 2 },
		func(_ *graphs.Dataset, g *graphs.Graph) { g.NodeFeatures.Labels[0] = []string{"a", "bc", "d"} },
		func(_ *graphs.Dataset, g *graphs.Graph) { g.EdgeFeatures.Attributes[0][0] = 2 },
	} {
		g := &graphs.Graph{Nodes: 3, Edges: []graphs.Edge{{U: 0, V: 1}},
			NodeFeatures: graphs.Features{Labels: [][]string{{"ab", "c", "d"}}}, EdgeFeatures: graphs.Features{Attributes: [][]float64{{1}}}}
		d := &graphs.Dataset{Graphs: []*graphs.Graph{g}}
		change(d, g)
		if earlier, ok := seen[Dataset(d)]; ok {
			t.Errorf("changes %d and %d hash alike", earlier, i)
		}
		seen[Dataset(d)] = i
	}
}
