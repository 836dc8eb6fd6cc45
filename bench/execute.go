package bench

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/bench/baselines"
	"github.com/graphnb/graphnb/gdc"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
	"github.com/graphnb/graphnb/pfgnn"
)

// trainAndTest fills in record, and returns the trained model.
func (r run) trainAndTest(ctx context.Context, data *graphs.Dataset, record *Record, options []learn.Option) (learn.Model, error) {
	folds, err := data.Folds()
	if err != nil {
		return nil, err
	} else if r.fold >= len(folds) {
		return nil, fmt.Errorf("%s has only %d folds", r.data, len(folds))
	}
	fold := folds[r.fold]
	if r.profile == Smoke {
		fold = graphs.Fold{Train: sample(fold.Train, 16), Valid: sample(fold.Valid, 4), Test: sample(fold.Test, 4)}
	}
	model, err := learn.New(r.model, r.changes()...)
	if err != nil {
		return nil, err
	}
	if err := model.Fit(ctx, fold.Train, fold.Valid, options...); err != nil {
		return nil, err
	}
	record.Curve, record.Classes, record.Targets = model.Curve(), model.Classes(), model.Targets()
	for j := range record.Targets {
		var values []float64
		for _, g := range fold.Train.Graphs {
			values = append(values, g.Target[j])
		}
		record.Deviations = append(record.Deviations, stat.PopStdDev(values, nil))
	}
	if r.denoises {
		loss, err := model.(*gdc.Model).DenoisingLoss(ctx, fold.Valid, options...)
		if record.Denoising = &loss; err != nil {
			return nil, err
		}
	}
	tests, scored := r.tests, fold.Test
	if tests == nil {
		tests = []test{{name: plainTest}}
	} else if tests[0].timed {
		scored = fold.Valid
	}
	if record.Graphs = len(scored.Graphs); record.Targets == nil {
		for _, g := range scored.Graphs {
			record.Truth = append(record.Truth, slices.Index(record.Classes, g.Label))
		}
	}
	for _, t := range tests {
		if err := t.score(ctx, model, scored, record, options); err != nil {
			return nil, err
		}
	}
	return model, nil
}

// score adds the test's predictions to record.
func (t test) score(ctx context.Context, model learn.Model, data *graphs.Dataset, record *Record, options []learn.Option) (err error) {
	if t.settings != "" {
		if model, err = model.(learn.Adjustable).Adjust(strings.Fields(t.settings)...); err != nil {
			return err
		}
	}
	if t.timed {
		if _, err := model.Predict(ctx, data, options...); err != nil {
			return err
		}
	}
	start := time.Now()
	if t.orders == nil {
		predictions, err := model.Predict(ctx, data, options...)
		record.add(t.name, time.Since(start), data, predictions)
		return err
	}
	sweep, err := model.(*gdc.Model).Sweep(ctx, data, t.orders, options...)
	took := time.Since(start)
	for i, predictions := range sweep {
		record.add(t.at(t.orders[i]), took, data, predictions)
	}
	return err
}

func (r *Record) add(name string, took time.Duration, data *graphs.Dataset, predictions []learn.Prediction) {
	t := Test{Name: name, Seconds: took.Seconds(), Errors: make([]float64, len(r.Targets)), Squares: make([]float64, len(r.Targets))}
	for i, p := range predictions {
		for j, value := range p.Values {
			difference := value - data.Graphs[i].Target[j]
			t.Errors[j] += math.Abs(difference)
			t.Squares[j] += difference * difference
		}
		if r.Targets == nil {
			rounded := make([]float64, len(p.Probabilities))
			for c, probability := range p.Probabilities {
				rounded[c], _ = strconv.ParseFloat(strconv.FormatFloat(probability, 'g', 5, 64), 64)
			}
			t.Predicted, t.Probabilities = append(t.Predicted, slices.Index(r.Classes, p.Label)), append(t.Probabilities, rounded)
		}
	}
	r.Tests = append(r.Tests, t)
}

// distinguish fills in record with the isomorphism test of an untrained model.
func (r run) distinguish(ctx context.Context, data *graphs.Dataset, record *Record, options []learn.Option) error {
	if r.profile == Smoke {
		data = data.Subset([]int{0, 1, 2, 3})
	}
	model, test, err := r.random(data, options)
	if err != nil {
		return err
	}
	test.Consecutive, record.Graphs = r.data != "sr25", len(data.Graphs)
	pairs, err := learn.Distinguish(ctx, model, data, test, options...)
	for _, p := range pairs {
		pair := Pair{A: p.A, B: p.B, Outcome: p.Outcome}
		if label := data.Graphs[p.A].Label; label == data.Graphs[p.B].Label {
			pair.Category = label
		}
		record.Pairs = append(record.Pairs, pair)
	}
	return err
}

// random returns the run's untrained network, and the test that suits it.
func (r run) random(data *graphs.Dataset, options []learn.Option) (learn.Embedder, learn.Test, error) {
	if r.model != "pfgnn" {
		model, err := baselines.Random(r.model, data, r.changes(), options...)
		return model, baselines.Test(r.model), err
	}
	config, _ := pfgnn.IsomorphismConfig().Set(r.changes()...) // version has checked them
	model, err := pfgnn.Random(config, data, options...)
	return model, pfgnn.New(config).Test(), err
}
