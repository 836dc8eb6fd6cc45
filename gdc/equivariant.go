package gdc

import (
	"fmt"
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/gdc/internal/equivariant"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
)

// equivariantDenoiser is our network, which needs no node orders.
type equivariantDenoiser struct {
	equivariant.Config
	shares *shares
}

func newEquivariantDenoiser(c Config, l learnt) equivariantDenoiser {
	d := equivariantDenoiser{shares: l.Shares, Config: equivariant.Config{
		Width: c.Width, Layers: c.layers(), Classes: len(l.Classes), EdgeLabels: valueCounts(l.Edges), Sharpness: l.Shares.Sharpness,
	}}
	if c.Objective == Clf {
		d.Bound = c.Bound
	}
	if c.Features == FeaturesDiffused {
		d.NodeLabels = valueCounts(l.Nodes)
	}
	return d
}

// valueCounts returns the number of values of each label column that has any.
func valueCounts(e features.Encoder) (counts []int) {
	for _, column := range e.Labels {
		if len(column.Values) > 0 {
			counts = append(counts, len(column.Values))
		}
	}
	return counts
}

// String leaves out the shares. They reach the network through the context, so that folds can use one program.
func (d equivariantDenoiser) String() string { return fmt.Sprint("equivariant ", d.Config) }

func (d equivariantDenoiser) contextWidth() int {
	return 1 + len(d.shares.NodeLabels) + len(d.shares.EdgeLabels)
}

// setContext writes the priors: the logit of an edge, and the logarithms of the labels' shares.
func (d equivariantDenoiser) setContext(context []float32, it *item) {
	density := min(0.9, max(d.shares.Degree, 0.1)/float64(max(1, it.Nodes-1)))
	context[0] = float32(math.Log(density / (1 - density)))
	copy(context[1:], d.shares.NodeLabels)
	copy(context[1+len(d.shares.NodeLabels):], d.shares.EdgeLabels)
}

func (d equivariantDenoiser) denoise(p nn.Params, in inputs) edm.Denoiser {
	free, labels := PositiveIndicator(in.Weight), len(d.shares.NodeLabels)
	return func(x, sigma *Node) *Node {
		x = Mul(x, free)
		net := equivariant.Input{Mask: in.mask(), Sigma: sigma, Class: in.Class, EdgePrior: Squeeze(channels(in.Context, 0, 1), 1)}
		net.Adjacency = mirrored(in.matrix(x))
		net.Given = channels(in.Nodes, 1, nn.Channels(in.Nodes))
		if in.diffused > 0 {
			net.NodeLabels, net.Attributes = channels(in.features(x), 0, labels), channels(in.features(x), labels, in.diffused)
			net.NodeLabelPrior = channels(in.Context, 1, 1+labels)
		}
		if in.edgeLabels > 0 {
			net.EdgeLabels, net.EdgeLabelPrior = mirrored(in.labelMatrices(x)), channels(in.Context, 1+labels, d.contextWidth())
		}
		out := d.Denoise(p, net)
		nodes := out.NodeLabels
		if nodes == nil {
			nodes = out.Attributes
		} else if out.Attributes != nil {
			nodes = Concatenate([]*Node{nodes, out.Attributes}, -1)
		}
		return Mul(in.join(out.Adjacency, nodes, out.EdgeLabels), InsertAxes(free, 1))
	}
}

// channels returns a range of the last axis, or nil if the range is empty.
func channels(x *Node, from, to int) *Node {
	if from == to {
		return nil
	}
	return SliceAxis(x, x.Rank()-1, AxisRange(from, to))
}

func (equivariantDenoiser) sample(denoise func([]float32, float64) ([]float32, error), noise func() []float32, levels int, done func()) ([]float32, error) {
	return edm.Ancestral(denoise, noise, levels, done)
}
