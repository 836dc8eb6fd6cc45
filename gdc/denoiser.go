package gdc

import (
	"context"
	"fmt"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/internal/nn"
)

// denoiser is a network that estimates a clean graph from a noisy one. The objectives, both
// inferences and the sampler know it only by this. Its printed form must tell it from every other.
type denoiser interface {
	// denoise returns D(x, σ) for the batch's graphs and classes.
	denoise(p nn.Params, in inputs) edm.Denoiser
	// setContext writes contextWidth numbers that describe a graph as a whole.
	setContext(context []float32, it *item)
	contextWidth() int
	// sample runs the sampler that suits the network; see [edm.Sample].
	sample(denoise func(x []float32, t float64) ([]float32, error), noise func() []float32, levels int, done func()) ([]float32, error)
}

// architecture is all that decides the computation.
type architecture struct {
	denoiser
	classes    int
	diffused   int // a node's features that are noised and denoised
	given      int // its clean features
	edgeLabels int // an edge's labels that are noised and denoised, over all columns
}

func (a architecture) String() string {
	return fmt.Sprint(a.denoiser, a.classes, a.diffused, a.given, a.edgeLabels)
}

// rowOf returns the layout of a graph that is padded to size.
func (a architecture) rowOf(size int) row { return row{size, a.diffused, a.edgeLabels} }

func (m *Model) architecture() architecture {
	a := architecture{classes: len(m.learnt.Classes), given: m.learnt.Nodes.Width(), edgeLabels: m.learnt.Edges.Width()}
	if m.config.Features == FeaturesDiffused {
		a.diffused, a.given = a.given, 0
	}
	if m.config.isEquivariant() {
		a.denoiser = newEquivariantDenoiser(m.config, m.learnt)
	} else {
		a.denoiser = newSwinDenoiser(m.learnt.apply(m.config), a)
	}
	return a
}

// inputs is a [batch] inside a computation.
type inputs struct {
	batchOf[*Node]
	row
}

func (a architecture) read(b batchOf[*Node]) inputs {
	return inputs{b, a.rowOf(nn.Dims(b.Nodes)[1])}
}

// mask is 1 for the real nodes: [rows, size].
func (in inputs) mask() *Node { return Squeeze(SliceAxis(in.Nodes, 2, AxisElem(0)), 2) }

// errors returns each variable's part of L_DEN under each class: [rows, K, variables].
func (a architecture) errors(p nn.Params, in inputs) *Node {
	return edm.Errors(a.denoise(p, in), in.X, in.Noise, in.Sigma, in.Weight)
}

// layout lists the weights, which are the same for every size.
func (m *Model) layout() (nn.Layout, error) {
	a := m.architecture()
	return nn.DeclareOn(a.newBatch(1, m.config.Patch, 1).tensors(), func(p nn.Params, b batchOf[*Node]) { a.errors(p, a.read(b)) })
}

// evaluate runs a computation on the session's weights and one batch. Its name tells it from the others.
func evaluate[Out, Built any](ctx context.Context, s *session, name string, b *batch, build func(p nn.Params, in inputs) Built) (Out, error) {
	a := b.architecture
	return nn.Eval[Out](ctx, s.Session, fmt.Sprintf("gdc %s %v", name, a), b.tensors(), func(p nn.Params, b batchOf[*Node]) Built {
		return build(p, a.read(b))
	})
}
