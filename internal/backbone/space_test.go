package backbone

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/nn"
)

// onLine returns a probe whose two nodes lie so far apart, in three shells, and their states.
func onLine(name string, apart float32, build func(g *Graphs, p nn.Params, h *graph.Node) *graph.Node) (*probe, *graphs.Graph) {
	return newProbe(name, 0, func(p nn.Params, g *Graphs, h *graph.Node) *graph.Node {
		g.Place(graph.Const(h.Graph(), [][][]float32{{{-1, apart}, {apart, -1}}}), 3)
		return build(g, p, h)
	}), &graphs.Graph{Nodes: 2, NodeFeatures: graphs.Features{Attributes: [][]float64{{1, 4}, {2, -5}, {3, 0}}}}
}

func TestAMessageIsSharedBetweenTheNearestShells(t *testing.T) {
	for name, c := range map[string]struct {
		apart  float64
		shares []float64
	}{
		"close": {0.3, []float64{1, 0, 0}}, "between": {math.Pow(lastShell, 0.625), []float64{0, 0.75, 0.25}}, "far": {50, []float64{0, 0, 1}},
	} {
		p, g := onLine(name, float32(c.apart), (*Graphs).fromShells)
		sent := p.times([]float64{4, -5, 0}, "send")[0]
		want := p.times(floats.ScaleTo(make([]float64, 3), sent/2, c.shares), "receive")
		if got := p.run(t, Shape{Nodes: 2}, g)[:width]; !floats.EqualApprox(got, want, 1e-5) {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
}

func TestADipoleIsChargeTimesDistance(t *testing.T) {
	p, g := onLine("dipoles", 7, func(g *Graphs, p nn.Params, h *graph.Node) *graph.Node {
		return graph.BroadcastToDims(graph.InsertAxes(g.Dipoles(p, h), 1), slices.Clone(nn.Dims(h))...)
	})
	charge := (p.times([]float64{1, 2, 3}, "charge")[0] - p.times([]float64{4, -5, 0}, "charge")[0]) / 2
	want := p.times([]float64{0.2 * math.Hypot(7*charge, 0.1)}, "mix")
	if got := p.run(t, Shape{Nodes: 2}, g)[:width]; !floats.EqualApprox(got, want, 1e-5) {
		t.Errorf("%v, want %v", got, want)
	}
}
