package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/lane"
)

// FoldResult is one fold of a cross-validation.
type FoldResult struct {
	Model       Model
	Predictions []Prediction // for the fold's test graphs
	Scores      Scores
	Score       float64 // the task's [Metric]
	Seconds     float64 // for training and prediction, or for loading where the work was already done
}

// CrossValidation is the result of [CrossValidate].
type CrossValidation struct {
	Metric    string
	Mean, Std float64 // of the folds' scores; the population's deviation, as the papers give it
	Folds     []FoldResult

	// All folds' test graphs and their predictions, one fold after another.
	Tested      *graphs.Dataset
	Predictions []Prediction
}

// CrossValidate trains a new model on each fold, selects its checkpoint on the
// validation part, and scores it on the test part. A fold's result is the same
// whichever other folds are run. Folds run side by side, as [Jobs] says, but
// progress is reported fold after fold, and each distinct warning is given once.
func CrossValidate(ctx context.Context, newModel func() Model, folds []graphs.Fold, options ...Option) (*CrossValidation, error) {
	if len(folds) == 0 {
		return nil, errors.New("there are no folds to run")
	}
	for _, fold := range folds {
		if err := cmp.Or(fold.Test.Check(), fold.Train.Check(), fold.Valid.Check()); err != nil {
			return nil, err
		}
	}
	outer := Resolve(options...)
	result := &CrossValidation{Metric: Metric(folds[0].Test.Task), Tested: folds[0].Test.Subset(nil)}
	for range folds {
		result.Folds = append(result.Folds, FoldResult{Model: newModel()})
	}
	reports := newRelay(outer, len(folds))
	err := lane.Each(ctx, outer.Jobs, len(folds), func(ctx context.Context, i int) error {
		err := result.Folds[i].run(ctx, folds[i], append(slices.Clone(options), reports.option(i)))
		if err == nil {
			reports.finish(i)
		} else if len(folds) > 1 {
			err = fmt.Errorf("run %d of %d: %w", i+1, len(folds), err)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(folds))
	for i, r := range result.Folds {
		scores[i] = r.Score
		result.Tested.Graphs = append(result.Tested.Graphs, folds[i].Test.Graphs...)
		result.Predictions = append(result.Predictions, r.Predictions...)
	}
	result.Mean, result.Std = stat.Mean(scores, nil), 0
	if len(scores) > 1 {
		result.Std = stat.PopStdDev(scores, nil)
	}
	return result, nil
}

func (r *FoldResult) run(ctx context.Context, fold graphs.Fold, options []Option) (err error) {
	start := time.Now()
	if err = r.Model.Fit(ctx, fold.Train, fold.Valid, options...); err != nil {
		return err
	}
	if r.Predictions, err = r.Model.Predict(ctx, fold.Test, options...); err != nil {
		return err
	}
	r.Scores, err = Evaluate(fold.Test, r.Model.Classes(), r.Predictions)
	r.Score, r.Seconds = r.Scores.Of(fold.Test.Task), time.Since(start).Seconds()
	return err
}
