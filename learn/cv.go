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
// whichever other folds are run. Each distinct warning is given once.
func CrossValidate(ctx context.Context, newModel func() Model, folds []graphs.Fold, options ...Option) (*CrossValidation, error) {
	if len(folds) == 0 {
		return nil, errors.New("there are no folds to run")
	}
	for _, fold := range folds {
		if err := cmp.Or(fold.Test.Check(), fold.Train.Check(), fold.Valid.Check()); err != nil {
			return nil, err
		}
	}
	outer, warned := Resolve(options...), map[string]bool{}
	result := &CrossValidation{Metric: Metric(folds[0].Test.Task), Tested: folds[0].Test.Subset(nil)}
	scores := make([]float64, len(folds))
	for i, fold := range folds {
		inner := append(slices.Clone(options), func(o *Options) {
			o.Progress = func(p Progress) {
				p.Fold, p.Folds = i+1, len(folds)
				outer.Progress(p)
			}
			o.Warn = func(message string) {
				if !warned[message] {
					warned[message] = true
					outer.Warn(message)
				}
			}
		})
		r, err := runFold(ctx, newModel(), fold, inner)
		if err != nil {
			if len(folds) > 1 {
				err = fmt.Errorf("run %d of %d: %w", i+1, len(folds), err)
			}
			return nil, err
		}
		result.Folds, scores[i] = append(result.Folds, r), r.Score
		result.Tested.Graphs = append(result.Tested.Graphs, fold.Test.Graphs...)
		result.Predictions = append(result.Predictions, r.Predictions...)
	}
	result.Mean, result.Std = stat.Mean(scores, nil), 0
	if len(scores) > 1 {
		result.Std = stat.PopStdDev(scores, nil)
	}
	return result, nil
}

func runFold(ctx context.Context, model Model, fold graphs.Fold, options []Option) (r FoldResult, err error) {
	start := time.Now()
	r.Model = model
	if err = model.Fit(ctx, fold.Train, fold.Valid, options...); err != nil {
		return r, err
	}
	if r.Predictions, err = model.Predict(ctx, fold.Test, options...); err != nil {
		return r, err
	}
	r.Scores, err = Evaluate(fold.Test, model.Classes(), r.Predictions)
	r.Score, r.Seconds = r.Scores.Of(fold.Test.Task), time.Since(start).Seconds()
	return r, err
}
