package gdc

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/gdc/internal/swin"
	"github.com/graphnb/graphnb/internal/nn"
)

// swinDenoiser is the paper's network: a SwinGNN inside EDM's preconditioning. Its other fields are ours; see context.go.
type swinDenoiser struct {
	swin.Config
	sizeAware, emphasis bool
	totals              int // the clean features whose totals the network is told: all or none
	degrees             int // the most nodes of a graph whose degrees are counted
}

func newSwinDenoiser(c Config, a architecture) swinDenoiser {
	d := swinDenoiser{sizeAware: c.SizeAware, Config: swin.Config{
		Width: c.Width, Depths: c.Depths, Heads: c.Heads, Patch: c.Patch, Window: c.Window, Embedding: c.Embedding,
		Classes: a.classes, NodeOut: a.diffused,
	}}
	if c.SizeAware {
		d.degrees, d.emphasis = c.Degrees, c.Emphasis
	}
	if c.SizeAware && c.Totals {
		d.totals = a.given
	}
	return d
}

func (d swinDenoiser) denoise(p nn.Params, in inputs) edm.Denoiser {
	return func(x, sigma *Node) *Node {
		var context *Node
		if d.sizeAware {
			context = d.context(in, x, sigma)
		}
		return edm.Precondition(d.network(p, in, context))(x, sigma)
	}
}

// network returns F of Eq. 11.
func (d swinDenoiser) network(p nn.Params, in inputs, context *Node) func(x, cNoise *Node) *Node {
	free := PositiveIndicator(in.Weight)
	return func(x, cNoise *Node) *Node {
		x = Mul(x, free)
		net := swin.Input{Adjacency: mirrored(in.matrix(x)), Mask: in.mask(), CNoise: cNoise, Context: context, Class: in.Class}
		var columns []*Node
		if in.diffused > 0 {
			columns = append(columns, in.features(x))
		}
		if d.sizeAware {
			columns = append(columns, in.Nodes) // the mask serves as one more feature
		} else if nn.Channels(in.Nodes) > 1 {
			columns = append(columns, SliceAxis(in.Nodes, 2, AxisRangeToEnd(1)))
		}
		if columns != nil {
			net.Nodes = Concatenate(columns, -1)
		}
		return Mul(in.join(d.Forward(p, net)), InsertAxes(free, 1))
	}
}

func (swinDenoiser) sample(denoise func([]float32, float64) ([]float32, error), noise func() []float32, levels int, done func()) ([]float32, error) {
	return edm.Sample(denoise, noise, levels, done)
}
