package baselines

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/objective"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

// Fit implements [learn.Model]. After an error the model is as it was.
func (m *model) Fit(ctx context.Context, trainData, validData *graphs.Dataset, options ...learn.Option) error {
	if err := train.CheckData(trainData, validData); err != nil {
		return err
	}
	o, next := learn.Resolve(options...), &model{arch: m.arch, config: m.config}
	fitted, err := train.Job[*model]{
		Kind: m.arch.name, Settings: m.config, Train: trainData, Valid: validData, Load: m.arch.load,
		Fit: func(checkpoint string) (*model, error) {
			return next, next.train(ctx, trainData, validData, checkpoint, o)
		},
	}.Do(ctx, o)
	if err == nil {
		m.learnt = fitted.learnt
	}
	return err
}

func (m *model) train(ctx context.Context, trainData, validData *graphs.Dataset, checkpoint string, o learn.Options) error {
	m.learnt.Goal = objective.Fit(trainData)
	if err := m.initialise(trainData, slices.Concat(trainData.Graphs, validData.Graphs), o); err != nil {
		return err
	}
	trainSource, err := m.prepare(ctx, trainData, o.Warn)
	if err != nil {
		return err
	}
	validSource, err := m.prepare(ctx, validData, o.Warn)
	if err != nil {
		return err
	}
	device, err := backend.Open(ctx, o.Warn)
	if err != nil {
		return err
	}
	task := m.task(trainSource)
	task.Validate = func(ctx context.Context, weights *backend.Tensor) (loss, score float64, err error) {
		_, outputs, err := m.forward(ctx, device, weights, validSource, o.Seed, func(int) {})
		if errors.Is(err, errOverflow) {
			return math.NaN(), 0, nil // the loop says that training has diverged
		} else if err != nil {
			return 0, 0, err
		}
		return m.learnt.Score(validData, outputs)
	}
	result, err := train.Run(ctx, device, task, m.config.Training, checkpoint, o)
	m.learnt.weights, m.learnt.Curve = result.Weights, result.Curve
	return err
}

// task is the training problem, but for its validation.
func (m *model) task(src *source) train.Task {
	n, l := m.network(), m.learnt
	capacity := func(bucket int) int { return m.stepCount(src.shapes[bucket]) }
	return train.Task{
		Key: n.key(l.Task.String()), Layout: l.Layout, Start: l.weights,
		Plan: func(r *rand.Rand) [][]int { return train.Batches(src.buckets, capacity, r) },
		Inputs: func(indices []int, r *rand.Rand) []*backend.Tensor {
			count := capacity(src.buckets[indices[0]])
			shares := zeros(count) // a graph counts the same in a batch of any length
			for row := range indices {
				shares.values[row] = 1 / float32(m.config.Batch)
			}
			return slices.Concat(l.Truths(src.Dataset, indices, count),
				[]*backend.Tensor{backend.Floats(shares.values, count), dropout(n.Dropout, count, lastInputs(l.Layout), r)},
				m.inputs(src, indices, count, func(int) *rand.Rand { return r }))
		},
		Loss: func(p nn.Params, in []*graph.Node) *graph.Node {
			embedding, penalty := n.embed(p, in[4:])
			losses := objective.Losses(l.Task, n.head(p, embedding, in[3]), in[0], in[1])
			if penalty != nil {
				losses = graph.Add(losses, penalty)
			}
			return graph.ReduceAllSum(graph.Mul(losses, in[2]))
		},
	}
}

// dropout returns factors [count, size] with a mean of 1, of which about a share of rate are 0.
func dropout(rate float64, count, size int, r *rand.Rand) *backend.Tensor {
	factors := make([]float32, count*size)
	for i := range factors {
		if r.Float64() >= rate {
			factors[i] = float32(1 / (1 - rate))
		}
	}
	return backend.Floats(factors, count, size)
}
