package graphs

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/internal/rng"
)

// sample is the path a-b-c and the isolated node d, with a column of each kind.
func sample() *Dataset {
	return &Dataset{
		Name:        "sample",
		NodeColumns: Columns{[]string{"kind"}, []string{"mass"}},
		EdgeColumns: Columns{[]string{"bond"}, []string{"length"}},
		Graphs: []*Graph{{
			Name: "path", Nodes: 4, NodeNames: []string{"a", "b", "c", "d"}, Edges: []Edge{{0, 1}, {2, 1}},
			NodeFeatures: Features{[][]string{{"w", "x", "y", "z"}}, [][]float64{{1, 2, 3, 4}}},
			EdgeFeatures: Features{[][]string{{"ab", "cb"}}, [][]float64{{5, 6}}},
		}},
	}
}

func wantError(t *testing.T, err error, fragment string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), fragment) {
		t.Errorf("got error %v, want one with %q", err, fragment)
	}
}

func TestDegreesAndNeighbours(t *testing.T) {
	g := sample().Graphs[0]
	if got := g.Degrees(); !slices.Equal(got, []int{1, 2, 1, 0}) {
		t.Errorf("degrees %v", got)
	}
	got := g.Neighbours()
	got[3] = append(got[0], 9)[:0] // appending to one list must not write into the next
	if !reflect.DeepEqual(got, [][]int{{1}, {0, 2}, {1}, {}}) {
		t.Errorf("neighbours %v", got)
	}
}

func TestPermuteMovesFeaturesWithTheirNodes(t *testing.T) {
	for seed := range uint64(20) {
		g, order := sample().Graphs[0], rng.New(seed, "test").Perm(4)
		p := g.Permute(order)
		for i, v := range order {
			if p.NodeNames[i] != g.NodeNames[v] || p.NodeFeatures.Labels[0][i] != g.NodeFeatures.Labels[0][v] || p.NodeFeatures.Attributes[0][i] != float64(v+1) {
				t.Errorf("order %v: node %d is not the old node %d", order, i, v)
			}
		}
		for i, e := range p.Edges {
			u, v := p.NodeNames[e.U], p.NodeNames[e.V]
			if bond := p.EdgeFeatures.Labels[0][i]; bond != u+v && bond != v+u {
				t.Errorf("order %v: edge %s joins %s and %s", order, bond, u, v)
			}
		}
		if !reflect.DeepEqual(g, sample().Graphs[0]) {
			t.Fatal("Permute changed its graph")
		}
	}
}

func TestPermutePanicsOnABadOrder(t *testing.T) {
	for _, order := range [][]int{{0, 1}, {0, 1, 1, 2}, {0, 1, 2, 4}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("order %v was accepted", order)
				}
			}()
			sample().Graphs[0].Permute(order)
		}()
	}
}

func TestCheck(t *testing.T) {
	twice := sample()
	twice.Graphs = append(twice.Graphs, twice.Graphs[0])
	if err := twice.Check(); err != nil {
		t.Errorf("two graphs with the same edges: %v", err)
	}
	wantError(t, (*Dataset)(nil).Check(), "nil")
	for want, spoil := range map[string]func(*Dataset, *Graph){
		"graph 1 is nil":                 func(d *Dataset, _ *Graph) { d.Graphs[0] = nil },
		"graph path: its node count":     func(_ *Dataset, g *Graph) { g.Nodes = -1 },
		"1 node names for 4":             func(_ *Dataset, g *Graph) { g.NodeNames = g.NodeNames[:1] },
		"edge 0-4 leaves":                func(_ *Dataset, g *Graph) { g.Edges[0].V = 4 },
		"edge -1-1 leaves":               func(_ *Dataset, g *Graph) { g.Edges[0].U = -1 },
		"node 1 has a self loop":         func(_ *Dataset, g *Graph) { g.Edges[0].U = 1 },
		"edge 1-0 is listed twice":       func(_ *Dataset, g *Graph) { g.Edges[1] = Edge{1, 0} },
		"0 node label":                   func(_ *Dataset, g *Graph) { g.NodeFeatures.Labels = nil },
		`edge label "bond" has 0 values`: func(_ *Dataset, g *Graph) { g.EdgeFeatures.Labels[0] = nil },
		`"length" has 0 values`:          func(_ *Dataset, g *Graph) { g.EdgeFeatures.Attributes[0] = nil },
		`"mass" of node 2 is NaN`:        func(_ *Dataset, g *Graph) { g.NodeFeatures.Attributes[0][2] = math.NaN() },
		"1 targets, but the data set":    func(_ *Dataset, g *Graph) { g.Target = []float64{1} },
		`regression target "y" is +Inf`: func(d *Dataset, g *Graph) {
			d.Task, d.Targets, g.Target = Regression, []string{"y"}, []float64{math.Inf(1)}
		},
		`multi-label target "y" is 2`: func(d *Dataset, g *Graph) { d.Task, d.Targets, g.Target = MultiLabel, []string{"y"}, []float64{2} },
	} {
		d := sample()
		spoil(d, d.Graphs[0])
		wantError(t, d.Check(), want)
	}
}
