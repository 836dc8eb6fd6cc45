package gdc

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/estimator"
	"github.com/graphnb/graphnb/learn"
)

// Novelty says how unlike every class each graph of data is. Familiar graphs score
// about 0 to 3. familiar holds labelled graphs that training did not see, such as the validation part.
//
// For each class, a graph's log-likelihood a free variable is compared with that of
// the class's familiar graphs, in standard deviations; the score is the smallest distance.
// It counts in both directions, since a diffusion model finds very plain graphs, such
// as empty ones, more likely than its own data. It needs the objective [Den] or [Sum].
func (m *Model) Novelty(ctx context.Context, data, familiar *graphs.Dataset, options ...learn.Option) ([]float64, error) {
	if m.learnt.Weights == nil {
		return nil, estimator.ErrUntrained
	}
	if err := familiar.Check(); err != nil {
		return nil, err
	}
	counts := familiar.ClassCounts()
	for _, class := range m.learnt.Classes {
		if counts[class] < 2 {
			return nil, errors.New("novelty needs at least two familiar graphs of each class, and has fewer of " + class)
		}
	}
	m.warnUnlessGenerative(learn.Resolve(options...))
	known, err := m.perVariable(ctx, familiar, options)
	if err != nil {
		return nil, err
	}
	logs, err := m.perVariable(ctx, data, options)
	if err != nil {
		return nil, err
	}
	scores := slices.Repeat([]float64{math.Inf(1)}, len(logs))
	for c, class := range m.learnt.Classes {
		var own []float64
		for i, g := range familiar.Graphs {
			if g.Label == class {
				own = append(own, known[i][c])
			}
		}
		mean, std := stat.MeanStdDev(own, nil)
		for i := range scores {
			scores[i] = min(scores[i], math.Abs(logs[i][c]-mean)/max(std, 1e-6))
		}
	}
	return scores, nil
}

// perVariable returns log-likelihoods that can be compared between sizes.
func (m *Model) perVariable(ctx context.Context, data *graphs.Dataset, options []learn.Option) ([][]float64, error) {
	logs, err := m.LogLikelihood(ctx, data, options...)
	variables := m.architecture().rowOf(0)
	for i, row := range logs {
		floats.Scale(1/float64(max(1, variables.free(data.Graphs[i].Nodes))), row)
	}
	return logs, err
}
