package gdc

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/gdc/internal/swin"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
)

// architecture is all that decides the network's computation.
type architecture struct {
	swin.Config     // its NodeOut counts the diffused features
	given       int // clean features
	totals      int // those of them whose totals the network is told: all or none
	degrees     int // the most nodes of a graph whose degrees are counted
	sizeAware   bool
	emphasis    bool
}

func (m *Model) architecture() architecture {
	c := m.config
	a := architecture{sizeAware: c.SizeAware, Config: swin.Config{
		Width: c.Width, Depths: c.Depths, Heads: c.Heads, Patch: c.Patch, Window: c.Window, Embedding: c.Embedding,
		Classes: len(m.learnt.Classes),
	}}
	if c.Features == FeaturesDiffused {
		a.NodeOut = m.learnt.Nodes.Width()
	} else {
		a.given = m.learnt.Nodes.Width()
	}
	if c.SizeAware && c.Totals {
		a.totals = a.given
	}
	if c.SizeAware {
		a.degrees, a.emphasis = c.Degrees, c.Emphasis
	}
	return a
}

// variables returns the length of a padded graph's row: its matrix, and then its diffused features.
func (a architecture) variables(size int) int { return size * (size + a.NodeOut) }

// inputs is a [batch] inside a computation.
type inputs struct {
	x       *Node // [rows, variables]
	weight  *Node // [rows, variables], positive for the free variables alone
	noise   *Node // [rows, variables]
	sigma   *Node // [rows]
	nodes   *Node // [rows, size, 1 + given]: the mask, and then the clean features
	context *Node // [rows, contextWidth]
	class   *Node // [rows, K]
}

func readInputs(in []*Node) inputs { return inputs{in[0], in[1], in[2], in[3], in[4], in[5], in[6]} }

// mask is 1 for the real nodes: [rows, size].
func (in inputs) mask() *Node { return Squeeze(SliceAxis(in.nodes, 2, AxisElem(0)), 2) }

// matrix returns the part of x [rows, variables] that belongs to pairs of nodes: [rows, size, size].
func (in inputs) matrix(x *Node) *Node {
	size := nn.Dims(in.nodes)[1]
	return Reshape(SliceAxis(x, 1, AxisRange(0, size*size)), -1, size, size)
}

// denoiser returns D for the batch's graphs and classes.
func (a architecture) denoiser(p nn.Params, in inputs) edm.Denoiser {
	return func(x, sigma *Node) *Node {
		var context *Node
		if a.sizeAware {
			context = a.context(in, x, sigma)
		}
		return edm.Precondition(a.network(p, in, context))(x, sigma)
	}
}

// network returns F. The diagonal and the lower triangle are no variables.
func (a architecture) network(p nn.Params, in inputs, context *Node) func(x, cNoise *Node) *Node {
	rows, size := nn.Dims(in.nodes)[0], nn.Dims(in.nodes)[1]
	free := PositiveIndicator(in.weight)
	return func(x, cNoise *Node) *Node {
		x = Mul(x, free)
		upper := in.matrix(x)
		net := swin.Input{
			Adjacency: Add(upper, Transpose(upper, 1, 2)),
			Mask:      in.mask(),
			CNoise:    cNoise,
			Context:   context,
			Class:     in.class,
		}
		var columns []*Node
		if a.NodeOut > 0 {
			columns = append(columns, Reshape(SliceAxis(x, 1, AxisRangeToEnd(size*size)), rows, size, a.NodeOut))
		}
		if a.sizeAware {
			columns = append(columns, in.nodes) // the mask serves as one more feature
		} else if a.given > 0 {
			columns = append(columns, SliceAxis(in.nodes, 2, AxisRangeToEnd(1)))
		}
		if columns != nil {
			net.Nodes = Concatenate(columns, -1)
		}

		adjacency, nodes := a.Forward(p, net)
		f := Reshape(adjacency, rows, -1, size*size)
		if nodes != nil {
			f = Concatenate([]*Node{f, Reshape(nodes, rows, -1, size*a.NodeOut)}, -1)
		}
		return Mul(f, InsertAxes(free, 1))
	}
}

// errors returns each variable's part of L_DEN under each class: [rows, K, variables].
func (a architecture) errors(p nn.Params, in inputs) *Node {
	return edm.Errors(a.denoiser(p, in), in.x, in.noise, in.sigma, in.weight)
}

// layout lists the weights, which are the same for every size.
func (a architecture) layout() (nn.Layout, error) {
	return nn.Declare(func(g *Graph, p nn.Params) {
		zeros := func(dims ...int) *Node { return Zeros(g, shapes.Make(dtypes.Float32, dims...)) }
		x := zeros(1, a.variables(a.Patch))
		a.errors(p, inputs{x, x, x, zeros(1), zeros(1, a.Patch, 1+a.given), zeros(1, a.contextWidth()), Const(g, [][]int32{{0}})})
	})
}

// program is a computation on the weights and one batch.
func (m *Model) program(name string, build func(a architecture, p nn.Params, in inputs) []*Node) backend.Program {
	a, layout := m.architecture(), m.learnt.Layout
	return backend.Program{
		Key:   fmt.Sprintf("gdc %s %v", name, a),
		Build: func(in []*Node) []*Node { return build(a, layout.Bind(in[0]), readInputs(in[1:])) },
	}
}
