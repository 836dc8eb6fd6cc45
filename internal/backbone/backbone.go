// Package backbone holds message-passing layers, one file each, and the padded batches that they run on.
//
// Node states have the shape [graphs, nodes, particles, width]. The particles
// are copies of one graph that share its edges; a plain network has one.
package backbone

import (
	"maps"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// Kind is one way to pass messages. Its file adds it to kinds.
type Kind struct {
	// Layer mixes each node's state with its neighbours', up to the activation:
	// [graphs, nodes, particles, width] → the same.
	Layer func(p nn.Params, g *Graphs, h *Node) *Node

	NeedsArcs    bool // Layer calls more of [Graphs] than Sum and SumMessages, so an adjacency matrix will not do
	IgnoresEdges bool // Layer does not use the edges' features
}

var kinds = map[string]Kind{}

// Names returns the names of all kinds, sorted.
func Names() []string { return slices.Sorted(maps.Keys(kinds)) }

// Named returns the kind with one of [Names].
func Named(name string) Kind { return kinds[name] }

// Refine runs residual layers on h [graphs, nodes, particles, width]. Each is
// the kind's Layer, the norm, the activation and a linear map.
func (k Kind) Refine(p nn.Params, g *Graphs, h *Node, layers int, norm Norm) *Node {
	for i := range layers {
		p := p.In("layer%d", i)
		z := norm.apply(p.In("norm"), g, k.Layer(p, g, h))
		h = Add(h, nn.Project(p.In("out"), Activate(z), nn.Channels(h)))
	}
	return h
}

// Activate is a smooth ReLU through the origin, (x + √(x²+¼) - ½)/2. It is linear nowhere, so that an
// untrained network tells multisets apart, and it needs no exponential, which is slow in float64.
func Activate(x *Node) *Node {
	return MulScalar(AddScalar(Add(x, Sqrt(AddScalar(Square(x), 0.25))), -0.5), 0.5)
}

// MLP is two linear layers with [Activate] between them: [..., in] → [..., out].
func MLP(p nn.Params, x *Node, hidden, out int) *Node {
	return nn.Linear(p.In("fc2"), Activate(nn.Linear(p.In("fc1"), x, hidden)), out)
}

// perChannel returns a learnt vector that broadcasts over x [..., channels].
func perChannel(p nn.Params, name string, init nn.Init, x *Node) *Node {
	return ExpandLeftToRank(p.Get(name, init, nn.Channels(x)), x.Rank())
}
