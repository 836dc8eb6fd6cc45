package gdc

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

// Fit implements [learn.Model]. Under every objective it keeps the checkpoint with the
// lowest validation L_CLF, unless Config.Select says otherwise. After an error the model is as it was.
func (m *Model) Fit(ctx context.Context, trainData, validData *graphs.Dataset, options ...learn.Option) error {
	if err := m.config.check(); err != nil {
		return err
	}
	var base *Model
	if m.config.Pretrain > 0 {
		base = New(m.config)
		base.config.Objective, base.config.Select, base.config.Epochs, base.config.Pretrain = Den, Den, m.config.Pretrain, 0
		if err := base.Fit(ctx, trainData, validData, options...); err != nil {
			return err
		}
	}
	return m.fit(ctx, base, trainData, validData, learn.Resolve(options...))
}

// fit trains from the weights of base, or from random ones if base is nil.
func (m *Model) fit(ctx context.Context, base *Model, trainData, validData *graphs.Dataset, o learn.Options) error {
	if err := train.CheckData(trainData, validData); err != nil {
		return err
	}
	if trainData.Task != graphs.Classification {
		return fmt.Errorf("gdc classifies, and %s is a %s task", trainData.Name, trainData.Task)
	}
	identity := m.config
	identity.Inference = Inference{} // so that models which differ in prediction alone share their training
	next := &Model{config: m.config}
	fitted, err := train.Job[*Model]{
		Kind: kind, Settings: []any{identity, base.fingerprint()}, Train: trainData, Valid: validData, Load: Load,
		Fit: func(checkpoint string) (*Model, error) {
			return next, next.train(ctx, base, trainData, validData, checkpoint, o)
		},
	}.Do(ctx, o)
	if err == nil {
		m.learnt = fitted.learnt
	}
	return err
}

func (m *Model) train(ctx context.Context, base *Model, trainData, validData *graphs.Dataset, checkpoint string, o learn.Options) error {
	c := m.config
	if err := m.initialise(base, trainData, o); err != nil {
		return err
	}
	trainItems, err := m.prepare(trainData, o.Warn)
	if err != nil {
		return err
	}
	validItems, err := m.prepare(validData, o.Warn)
	if err != nil {
		return err
	}
	if trainItems = accepted(trainItems); len(trainItems) == 0 || len(accepted(validItems)) == 0 {
		return fmt.Errorf("the cutoff of %d nodes leaves no training or no validation graph", c.Cutoff)
	}
	m.remember(trainItems, o.Seed)
	device, err := backend.Open(ctx, o.Warn)
	if err != nil {
		return err
	}

	task := m.task(trainItems)
	task.Validate = func(ctx context.Context, weights *backend.Tensor) (loss, accuracy float64, err error) {
		return (&session{m, o, device, weights}).validate(ctx, validItems)
	}
	if c.Objective != Clf {
		c.Enough = 0 // a model that is to generate has more to learn than the classes
	}
	result, err := train.Run(ctx, device, task, c.Training, checkpoint, o)
	if err != nil {
		return err
	}
	m.learnt.weights, m.learnt.Curve = result.Weights, result.Curve
	if m.wantsFeaturePrior() {
		if m.learnt.Prior, err = fitFeaturePrior(ctx, trainItems, m.learnt.Nodes.Width(), len(m.learnt.Classes)); err != nil {
			return err
		}
	}
	if c.Calibrate {
		err = m.calibrate(ctx, Inference{Method: Approx, Orders: calibrationOrders, Noises: 1}, accepted(validItems), o)
	}
	return err
}

// initialise fixes the classes, the features and the starting weights.
func (m *Model) initialise(base *Model, data *graphs.Dataset, o learn.Options) (err error) {
	if base != nil {
		m.learnt = learnt{Classes: base.learnt.Classes, Nodes: base.learnt.Nodes, Layout: base.learnt.Layout, weights: base.learnt.weights}
		for _, class := range data.Classes() {
			if _, err := base.classIndex(class); err != nil {
				return err
			}
		}
		return nil
	}
	m.learnt = learnt{Classes: data.Classes()}
	if m.config.Features != FeaturesNone {
		m.learnt.Nodes = features.FitNodes(data)
		features.WarnOfPositions(data, o.Warn)
	}
	if len(data.EdgeColumns.Labels)+len(data.EdgeColumns.Attributes) > 0 {
		o.Warn("gdc does not use the edges' labels or attributes")
	}
	m.learnt.Layout, err = m.architecture().layout()
	if size := m.learnt.Layout.Size(); size > mostWeights {
		return fmt.Errorf("these settings make a network of %d weights, and the limit is %d", size, mostWeights)
	}
	m.learnt.weights = m.learnt.Layout.Initial(o.Seed)
	return err
}

const (
	mostWeights = 250_000_000
	stepEntries = 1 << 20 // the most matrix entries in a training step, over all its graphs, draws and classes
)

// task is the training problem, but for its validation.
func (m *Model) task(items []*item) train.Task {
	c, a, sizes := m.config, m.architecture(), m.buckets(items, m.config.Crop)
	k := c.Objective.classesNeeded(a.Classes)
	capacity := func(size int) int { return max(1, min(c.Batch, stepEntries/(size*size*c.Draws*k))) }
	return train.Task{
		Key: fmt.Sprintf("gdc %s %v %v", c.Objective, c.errorScale(), a), Layout: m.learnt.Layout, Start: m.learnt.weights,
		Plan: func(r *rand.Rand) [][]int { return train.Batches(sizes, capacity, r) },
		Inputs: func(indices []int, r *rand.Rand) []*backend.Tensor {
			size := sizes[indices[0]]
			count := capacity(size)
			b, truth := a.newBatch(count*c.Draws, size, k), make([]float32, count*k)
			for i, index := range indices {
				it, first := items[index], 0
				if c.Objective == Den {
					first = it.class
				}
				truth[i*k+it.class-first] = 1 / float32(count)
				nodes := cropped(it.order(r), c.Crop, r)
				for row := i * c.Draws; row < (i+1)*c.Draws; row++ { // all classes see the same order, σ and noise
					b.setGraph(row, it, nodes)
					b.setNoise(row, edm.Sigma(c.NoiseMean, c.NoiseStd, r.Float64()), r.NormFloat64)
					b.setClasses(row, first)
				}
			}
			return append(b.tensors(), backend.Floats(truth, count, k))
		},
		Loss: func(p nn.Params, in []*graph.Node) *graph.Node {
			errors := graph.MulScalar(graph.ReduceSum(a.errors(p, readInputs(in)), -1), c.errorScale())
			return graph.DivScalar(c.Objective.loss(errors, in[len(in)-1]), c.errorScale())
		},
	}
}

// validate returns the loss that selects checkpoints, and the accuracy, on crops as in training. A declined graph counts as wrong.
func (s *session) validate(ctx context.Context, all []*item) (loss, accuracy float64, err error) {
	items := accepted(all)
	plan := drawing{crop: s.config.Crop, orders: s.config.ValidDraws, score: s.approximate(1)}
	err = s.draw(ctx, items, plan, func(i int, t *tally) {
		logits := t.mean()
		if s.config.Select == Den {
			loss -= logits[items[i].class]
		} else {
			floats.Scale(s.config.errorScale(), logits)
			surprise, _ := crossEntropy(logits, items[i].class)
			loss += surprise
		}
		if floats.MaxIdx(logits) == items[i].class {
			accuracy++
		}
	})
	return loss / float64(len(items)), accuracy / float64(len(all)), err
}

// FineTune returns a new model that starts from m's weights and is trained
// further under another objective, such as [Clf] after [Den], and selected by L_CLF.
// The data may be new, but its classes must be known to m.
func (m *Model) FineTune(ctx context.Context, objective Objective, training learn.Training, trainData, validData *graphs.Dataset, options ...learn.Option) (*Model, error) {
	if m.learnt.weights == nil {
		return nil, errUntrained
	}
	tuned := &Model{config: m.config}
	tuned.config.Objective, tuned.config.Select, tuned.config.Training, tuned.config.Pretrain = objective, Clf, training, 0
	if err := tuned.config.check(); err != nil {
		return nil, err
	}
	if err := tuned.fit(ctx, m, trainData, validData, learn.Resolve(options...)); err != nil {
		return nil, err
	}
	return tuned, nil
}
