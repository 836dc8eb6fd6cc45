package pfgnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/objective"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

// Fit implements [learn.Model]. After an error the model is as it was.
func (m *Model) Fit(ctx context.Context, trainData, validData *graphs.Dataset, options ...learn.Option) error {
	if err := cmp.Or(m.config.check(), train.CheckData(trainData, validData)); err != nil {
		return err
	}
	o, next := learn.Resolve(options...), New(m.config)
	if !m.config.Frozen {
		next.config.Draws, next.config.Exact = 1, false // these concern prediction alone
	}
	fitted, err := train.Job[*Model]{
		Kind: kind, Settings: next.config, Train: trainData, Valid: validData, Load: Load,
		Fit: func(checkpoint string) (*Model, error) {
			err := next.train(ctx, trainData, validData, checkpoint, o)
			return &Model{m.config, next.learnt}, err
		},
	}.Do(ctx, o)
	if err == nil {
		m.learnt = fitted.learnt
	}
	return err
}

func (m *Model) train(ctx context.Context, trainData, validData *graphs.Dataset, checkpoint string, o learn.Options) error {
	m.learnt.Goal = objective.Fit(trainData)
	if err := m.initialise(trainData, o); err != nil {
		return err
	}
	m.learnt.Shapes = backbone.FitShapes(trainData.Graphs, m.needsArcs(), m.config.Shapes)
	trainSource, err := m.prepare(trainData, o.Warn)
	if err != nil {
		return err
	}
	validSource, err := m.prepare(validData, o.Warn)
	if err != nil {
		return err
	}
	device, err := backend.Open(ctx, o.Warn)
	if err != nil {
		return err
	}
	run := m.trainAll
	if m.config.Frozen {
		run = m.trainHead
	}
	result, err := run(ctx, device, trainSource, validSource, checkpoint, o)
	m.learnt.weights, m.learnt.Curve = result.Weights, result.Curve
	return err
}

func (m *Model) trainAll(ctx context.Context, device *backend.Backend, trainSource, validSource *source, checkpoint string, o learn.Options) (train.Result, error) {
	task, err := m.task(trainSource)
	if err != nil {
		return train.Result{}, err
	}
	quiet := learn.Resolve(learn.Seed(o.Seed))
	task.Validate = func(ctx context.Context, weights *backend.Tensor) (loss, score float64, err error) {
		return (&session{m, quiet, device, weights}).validate(ctx, validSource)
	}
	return train.Run(ctx, device, task, m.config.Training, checkpoint, o)
}

// A training step keeps every layer's states for the gradient, at about 25 bytes an entry.
const (
	stepEntries     = 1 << 25 // a batch is cut to this
	mostStepEntries = 1 << 28 // and one graph may not pass this
)

// entries counts the states of one graph in a training step.
func (c Config) entries(shape backbone.Shape) float64 {
	particles := 1.0
	for t := range c.Depth {
		if c.enumerates() {
			particles += math.Pow(float64(shape.Nodes), float64(t+1))
		} else {
			particles += float64(c.Particles)
		}
	}
	return particles*float64(c.states(shape)*c.Width*c.Layers) + float64(c.pairs(shape))
}

// task is the training problem, but for its validation.
func (m *Model) task(src *source) (train.Task, error) {
	c, n, task := m.config, m.network(), m.learnt.Task
	for _, group := range src.groups() {
		if entries := c.entries(src.shapes[group[0]]); entries > mostStepEntries {
			largest := slices.MaxFunc(group, func(a, b int) int { return src.Graphs[a].Nodes - src.Graphs[b].Nodes })
			return train.Task{}, fmt.Errorf("graph %s is %w to train on: its particles hold %.3g numbers over all layers, and the limit is %.3g",
				src.GraphName(largest), ErrTooLarge, entries, float64(mostStepEntries))
		}
	}
	buckets, shapes := src.buckets()
	capacity := func(bucket int) int { return max(1, min(c.Batch, int(stepEntries/c.entries(shapes[bucket])))) }
	return train.Task{
		Key: fmt.Sprintf("pfgnn %s %v %v", task, c.Gamma, n), Layout: m.learnt.Layout, Start: m.learnt.weights,
		Plan: func(r *rand.Rand) [][]int { return train.Batches(buckets, capacity, r) },
		Inputs: func(indices []int, r *rand.Rand) []*backend.Tensor {
			count := capacity(buckets[indices[0]])
			paths := m.noise(src, indices, count, func(int) *rand.Rand { return r })
			if c.enumerates() {
				paths = m.wholeTrees(src, indices, count)
			}
			return slices.Concat(m.inputs(src, indices, count), paths, m.learnt.Truths(src.Dataset, indices, count))
		},
		Loss: func(p nn.Params, in []*graph.Node) *graph.Node { return n.objective(task, c.Gamma, p, in) },
	}, nil
}

// wholeTrees returns all paths of some graphs of one shape, padded to count graphs.
func (m *Model) wholeTrees(src *source, indices []int, count int) []*backend.Tensor {
	widths := treeWidths(src.shapes[indices[0]].Nodes, m.config.Depth, mostStepEntries)
	var trees []subtree
	for _, i := range indices {
		trees = slices.AppendSeq(trees, subtrees(max(1, src.Graphs[i].Nodes), widths)) // one each, as the widths are whole
	}
	return treeTensors(trees, count, widths)
}

// validate returns the loss and the task's metric, with the same draws every time.
func (s *session) validate(ctx context.Context, src *source) (loss, score float64, err error) {
	embeddings, err := s.embed(ctx, src, "")
	if errors.Is(err, errOverflow) {
		return math.NaN(), 0, nil // the loop says that training has diverged
	} else if err != nil {
		return 0, 0, err
	}
	return s.score(ctx, src.Dataset, embeddings)
}

func (s *session) score(ctx context.Context, data *graphs.Dataset, embeddings [][]float64) (loss, score float64, err error) {
	outputs, err := s.outputs(ctx, embeddings)
	if err != nil {
		return 0, 0, err
	}
	return s.learnt.Score(data, outputs)
}
