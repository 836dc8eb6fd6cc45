// Package pfgnn is PF-GNN, after "PF-GNN: Differentiable Particle Filtering based
// Approximation of Universal Graph Representations" (Dupty, Dong and Lee, ICLR 2022).
//
// Message passing cannot separate graphs that colour refinement colours alike. PF-GNN
// marks a node, refines, and repeats, as exact isomorphism solvers do, and follows a few
// of the possible paths with a particle filter. [Distinguish] tests which graphs a
// model separates. docs/pfgnn.md lists where we depart from the authors.
package pfgnn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/objective"
	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/learn"
)

// Model is PF-GNN. It implements [learn.Model], [learn.Adjustable] and [learn.Embedder].
type Model struct {
	config Config
	learnt learnt
}

// learnt is all that Fit finds. Nothing in it changes afterwards, so models may share it.
type learnt struct {
	objective.Goal
	Nodes     features.Encoder   `json:"nodes"`
	Edges     features.Encoder   `json:"edges"`
	MeanNodes float64            `json:"mean_nodes"`     // divides a sum over the nodes
	Space     space              `json:"space,omitzero"` // under Shells
	Shapes    []backbone.Shape   `json:"shapes"`
	Embedding []features.Scaling `json:"embedding,omitempty"` // under Frozen, standardises what the head takes
	Layout    nn.Layout          `json:"layout"`
	Curve     []learn.Point      `json:"curve"`
	weights   []float32
}

var errUntrained = errors.New("the model has not been trained: call Fit or Load first")

// New returns an untrained model. Fit reports faults in config.
func New(config Config) *Model { return &Model{config: config} }

// Random returns a model with random weights, for graphs with data's features. It needs no
// labels. The model can embed and trace graphs, but can neither predict nor be saved.
func Random(config Config, data *graphs.Dataset, options ...learn.Option) (*Model, error) {
	if err := cmp.Or(config.check(), data.Check()); err != nil {
		return nil, err
	}
	m := New(config)
	if err := m.initialise(data, learn.Resolve(options...)); err != nil {
		return nil, err
	}
	return m, nil
}

const mostWeights = 250_000_000

// initialise fixes the features and the starting weights.
func (m *Model) initialise(data *graphs.Dataset, o learn.Options) (err error) {
	l := &m.learnt
	l.Nodes, l.Edges = features.FitNodes(data), features.Encoder{Edges: true}
	if !backbone.Named(m.config.Backbone).IgnoresEdges {
		l.Edges = features.FitEdges(data)
	} else if len(data.EdgeColumns.Labels)+len(data.EdgeColumns.Attributes) > 0 {
		o.Warn(fmt.Sprintf("backbone %s does not use the edges' labels or attributes", m.config.Backbone))
	}
	if m.config.Shells == 0 {
		features.WarnOfPositions(data, o.Warn)
	} else if l.Space, err = fitSpace(data); err != nil {
		return err
	}
	nodes := 0
	for _, g := range data.Graphs {
		nodes += g.Nodes
	}
	l.MeanNodes = max(1, float64(nodes)/float64(max(1, len(data.Graphs))))
	if l.Layout, err = m.layout(); err == nil {
		l.weights = l.Layout.Initial(o.Seed)
	}
	return err
}

func (m *Model) layout() (nn.Layout, error) {
	layout, err := m.network().layout()
	if size := layout.Size(); size > mostWeights {
		return nil, fmt.Errorf("these settings make a network of %d weights, and the limit is %d", size, mostWeights)
	}
	return layout, err
}

func (m *Model) network() network {
	c, l := m.config, m.learnt
	return network{
		refiner: backbone.Refiner{Kind: c.Backbone, Layers: c.Layers, Norm: backbone.Norm(c.Norm), Frequency: c.Frequency},
		width:   c.Width, depth: c.Depth, shells: c.Shells, exact: c.Exact,
		policy: c.Policy, alpha: c.Alpha, observe: c.Observe, maximum: c.Readout == "max", paths: c.Paths,
		nodeFeatures: l.Nodes.Width(), edgeFeatures: l.Edges.Width(), outputs: max(1, l.Outputs()),
	}
}

// Config returns the model's settings.
func (m *Model) Config() Config { return m.config }

// Classes implements [learn.Model].
func (m *Model) Classes() []string { return slices.Clone(m.learnt.Classes) }

// Targets implements [learn.Model].
func (m *Model) Targets() []string { return m.learnt.TargetNames() }

// Curve implements [learn.Model]. The loss is the cross-entropy, or for regression
// the mean absolute error in units of each target's deviation over the training graphs.
func (m *Model) Curve() []learn.Point { return slices.Clone(m.learnt.Curve) }

// With returns a model with the same weights, and the fields of [Search]
// changed by "key=value" settings such as "particles=32" or "paths=all".
func (m *Model) With(list ...string) (*Model, error) {
	changed := *m
	if err := settings.Apply(&changed.config.Search, list...); err != nil {
		return nil, err
	}
	if err := changed.config.check(); err != nil {
		return nil, err
	}
	return &changed, nil
}

// Adjust is [Model.With] for [learn.Adjustable].
func (m *Model) Adjust(list ...string) (learn.Model, error) { return asLearn(m.With(list...)) }

func asLearn(m *Model, err error) (learn.Model, error) {
	if err != nil {
		return nil, err
	}
	return m, nil
}
