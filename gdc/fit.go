package gdc

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/calibrate"
	"github.com/graphnb/graphnb/internal/estimator"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

// Fit implements [learn.Model]. Under every objective it keeps the checkpoint with the
// lowest validation L_CLF, unless Config.Select or Config.ByObjective says otherwise. After an error the model is as it was.
func (m *Model) Fit(ctx context.Context, trainData, validData *graphs.Dataset, options ...learn.Option) error {
	if err := m.config.check(); err != nil {
		return err
	}
	start := learnt{Plain: m.config.Objective != Clf}
	if m.config.Pretrain > 0 {
		base := &Model{config: m.config}
		base.config.Objective, base.config.Select, base.config.Epochs, base.config.Pretrain = Den, Den, m.config.Pretrain, 0
		if err := base.fit(ctx, start, trainData, validData, options); err != nil {
			return err
		}
		start = base.learnt
	}
	return m.fit(ctx, start, trainData, validData, options)
}

// fit trains from the weights of start, or from random ones if it has none.
func (m *Model) fit(ctx context.Context, start learnt, trainData, validData *graphs.Dataset, options []learn.Option) error {
	err := shellFrom(start).Fit(ctx, m.config, &m.learnt, trainData, validData, options...)
	if err == nil {
		m.learnt.Plain = start.Plain // finished work of format 1 does not say
	}
	return err
}

func (m *Model) train(ctx context.Context, start learnt, job estimator.Job) error {
	c := m.config
	if err := m.initialise(start, job.Train, job.Options); err != nil {
		return err
	}
	trainItems, err := m.prepare(job.Train, job.Warn)
	if err != nil {
		return err
	}
	validItems, err := m.prepare(job.Valid, job.Warn)
	if err != nil {
		return err
	}
	if trainItems = accepted(trainItems); len(trainItems) == 0 || len(accepted(validItems)) == 0 {
		return fmt.Errorf("the cutoff of %d nodes leaves no training or no validation graph", c.Cutoff)
	}
	if err := m.checkTrainable(trainItems); err != nil {
		return err
	}
	m.remember(trainItems, job.Seed)

	task := m.task(trainItems)
	task.Validate = func(ctx context.Context, weights nn.Session) (loss, accuracy float64, err error) {
		return (&session{m, weights, job.Options}).validate(ctx, validItems)
	}
	if m.learnt.Weights, m.learnt.Curve, err = train.Run(ctx, task, c.training(), job.Checkpoint, job.Options); err != nil {
		return err
	}
	if m.wantsFeaturePrior() {
		if m.learnt.Prior, err = fitFeaturePrior(ctx, trainItems, m.learnt.Nodes.Width(), len(m.learnt.Classes)); err != nil {
			return err
		}
	}
	if c.Calibrate {
		err = m.calibrate(ctx, Inference{Method: Approx, Orders: calibrationOrders, Noises: 1}, accepted(validItems), job.Options)
	}
	return err
}

// initialise fixes the features and the starting weights.
func (m *Model) initialise(start learnt, data *graphs.Dataset, o learn.Options) (err error) {
	l := &m.learnt
	if data.Task != graphs.Classification {
		return fmt.Errorf("gdc classifies, and %s is a %s task", data.Name, data.Task)
	}
	l.Plain = start.Plain
	if start.Weights != nil {
		l.Classes, l.Nodes, l.Network = start.Classes, start.Nodes, start.Network
		l.Edges, l.Shares = start.Edges, start.Shares
		return m.checkClasses(data)
	}
	if m.config.Features != FeaturesNone {
		l.Nodes = features.FitNodes(data)
		features.WarnOfPositions(data, o.Warn)
	}
	if m.config.isEquivariant() && m.config.Features != FeaturesNone {
		l.Edges = fitEdgeLabels(data.Undirected(), o.Warn)
	} else {
		features.WarnOfEdges(data, kind, o.Warn)
	}
	if m.config.isEquivariant() {
		l.Shares = m.fitShares(data.Undirected())
	}
	features.WarnOfStructure(data, kind, o.Warn)
	l.Network, err = nn.Start(o.Seed, m.layout)
	return err
}

// checkClasses reports a class of data that the model does not know.
func (m *Model) checkClasses(data *graphs.Dataset) error {
	for _, class := range data.Classes() {
		if _, err := m.classIndex(class); err != nil {
			return err
		}
	}
	return nil
}

// example is a batch to train on.
type example[T any] struct {
	Batch batchOf[T]
	Truth T // [graphs, K]: a graph's share of the batch at its class, and 0 elsewhere
}

// task is the training problem, but for its validation.
func (m *Model) task(items []*item) train.Task[example[*graph.Node]] {
	c, a, shapes := m.config, m.architecture(), m.shapes(items)
	k, sizes := c.Objective.classesNeeded(a.classes), shapes.sizes
	capacity := func(size int) int { return shapes.capacity[size] }
	return train.Task[example[*graph.Node]]{
		Key: fmt.Sprintf("gdc %s %v %v", c.Objective, c.errorScale(), a), Start: m.learnt.Network, AfterWarmup: c.AfterWarmup, Select: c.selection(),
		Plan: func(r *rand.Rand) [][]int { return train.Batches(sizes, capacity, r) },
		Inputs: func(step train.Step) any {
			r, size := step.Rand, sizes[step.Batch[0]]
			count := shapes.rows[size]
			b, truth := a.newBatch(count*c.Draws, size, k), make([]float32, count*k)
			for i, index := range step.Batch {
				it, first := items[index], 0
				if c.Objective == Den {
					first = it.class
				}
				truth[i*k+it.class-first] = 1 / float32(capacity(size))
				nodes := cropped(it.order(r), c.Crop, r)
				for row := i * c.Draws; row < (i+1)*c.Draws; row++ { // all classes see the same order, σ and noise
					b.setGraph(row, it, nodes)
					b.setNoise(row, c.sigma(r.Float64()), r.NormFloat64)
					b.setClasses(row, first)
				}
			}
			return example[*backend.Tensor]{b.tensors(), backend.Floats(truth, count, k)}
		},
		Loss: func(p nn.Params, in example[*graph.Node]) *graph.Node {
			errors := graph.MulScalar(graph.ReduceSum(a.errors(p, a.read(in.Batch)), -1), c.errorScale())
			return graph.DivScalar(c.Objective.loss(errors, in.Truth), c.errorScale())
		},
	}
}

// validate returns the loss that selects checkpoints, and the accuracy, on crops as in training. A declined graph counts as wrong.
func (s *session) validate(ctx context.Context, all []*item) (loss, accuracy float64, err error) {
	items := accepted(all)
	p := plan{crop: s.config.Crop, rounds: []int{s.config.ValidDraws}, score: s.approximate(1)}
	err = s.classify(ctx, items, p, func(i int, v *verdict) bool {
		logits := v.mean()
		if s.config.validatedBy() == Den {
			loss -= logits[items[i].class]
		} else {
			floats.Scale(s.config.errorScale(), logits)
			surprise, _ := calibrate.CrossEntropy(logits, items[i].class)
			loss += surprise
		}
		if floats.MaxIdx(logits) == items[i].class {
			accuracy++
		}
		return true
	})
	return loss / float64(len(items)), accuracy / float64(len(all)), err
}

// FineTune returns a new model that starts from m's weights and is trained
// further under another objective, such as [Clf] after [Den], and selected by L_CLF.
// The data may be new, but its classes must be known to m.
func (m *Model) FineTune(ctx context.Context, objective Objective, training learn.Training, trainData, validData *graphs.Dataset, options ...learn.Option) (*Model, error) {
	if m.learnt.Weights == nil {
		return nil, estimator.ErrUntrained
	}
	tuned := &Model{config: m.config}
	tuned.config.Objective, tuned.config.Select, tuned.config.Training, tuned.config.Pretrain = objective, Clf, training, 0
	if err := tuned.fit(ctx, m.learnt, trainData, validData, options); err != nil {
		return nil, err
	}
	return tuned, nil
}
