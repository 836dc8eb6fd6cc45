package baselines

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/objective"
	"github.com/graphnb/graphnb/learn"
)

// model is any baseline. It implements [learn.Model] and [learn.Embedder].
type model struct {
	arch   *architecture
	config config
	learnt learnt
}

// learnt is all that Fit finds. Nothing in it changes afterwards.
type learnt struct {
	objective.Goal
	Nodes     features.Encoder `json:"nodes"`
	Edges     features.Encoder `json:"edges"`
	MeanNodes float64          `json:"mean_nodes"`         // divides a sum over the nodes
	LaidOut   int              `json:"laid_out,omitempty"` // the setting nodes, or the quantile that stands for it
	Shapes    []backbone.Shape `json:"shapes"`
	Layout    nn.Layout        `json:"layout"`
	Curve     []learn.Point    `json:"curve"`
	weights   []float32
}

const (
	mostWeights = 250_000_000
	mostLaidOut = 2048
)

var errUntrained = errors.New("the model has not been trained: call Fit or Load first")

func (a *architecture) newModel(settings ...string) (*model, error) {
	c, err := a.configure(settings...)
	return &model{arch: a, config: c}, err
}

// initialise fixes the features and the starting weights from data, and shapes that hold the expected graphs.
func (m *model) initialise(data *graphs.Dataset, expected []*graphs.Graph, o learn.Options) (err error) {
	l := &m.learnt
	l.Nodes, l.Edges = features.FitNodes(data), features.Encoder{Edges: true}
	features.WarnOfPositions(data, o.Warn)
	if m.arch.usesEdges {
		l.Edges = features.FitEdges(data)
	} else if len(data.EdgeColumns.Labels)+len(data.EdgeColumns.Attributes) > 0 {
		o.Warn(fmt.Sprintf("%s does not use the edges' labels or attributes", m.arch.name))
	}
	counts, total := make([]int, len(data.Graphs)), 0
	for i, g := range data.Graphs {
		counts[i], total = g.Nodes, total+g.Nodes
	}
	l.MeanNodes = max(1, float64(total)/float64(max(1, len(counts))))
	if l.LaidOut = m.config.Nodes; l.LaidOut == 0 && slices.Contains(m.arch.keys(), "quantile") {
		l.LaidOut = min(quantile(counts, m.config.Quantile), mostLaidOut)
	}
	l.Shapes = m.fitShapes(expected)
	if l.Layout, err = m.layout(); err == nil {
		l.weights = l.Layout.Initial(o.Seed)
	}
	return err
}

// quantile returns the least of the counts that a share q of them do not exceed, or 0 if there are none.
func quantile(counts []int, q float64) int {
	if len(counts) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(counts))[max(1, int(math.Ceil(q*float64(len(counts)))))-1]
}

// Config returns the settings, for a result record.
func (m *model) Config() any { return m.config }

// Classes implements [learn.Model].
func (m *model) Classes() []string { return slices.Clone(m.learnt.Classes) }

// Targets implements [learn.Model].
func (m *model) Targets() []string { return m.learnt.TargetNames() }

// Curve implements [learn.Model]. Only the training loss includes an architecture's auxiliary losses.
func (m *model) Curve() []learn.Point { return slices.Clone(m.learnt.Curve) }
