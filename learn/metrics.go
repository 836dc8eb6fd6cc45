package learn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/graphs"
)

// Scores measures predictions against the truth. Fields that do not apply to the task are 0.
type Scores struct {
	Accuracy         float64 `json:"accuracy,omitempty"`
	BalancedAccuracy float64 `json:"balanced_accuracy,omitempty"` // the mean recall of the classes that occur
	ROCAUC           float64 `json:"roc_auc,omitempty"`           // the mean over classes, each against the rest, or over labels
	MAE              float64 `json:"mae,omitempty"`               // the mean over targets of the mean absolute error, in their own units
}

// Metric returns the name of a task's usual metric: "accuracy", "roc_auc" or "mae".
func Metric(task graphs.Task) string {
	switch task {
	case graphs.MultiLabel:
		return "roc_auc"
	case graphs.Regression:
		return "mae"
	}
	return "accuracy"
}

// Of returns the value of the task's [Metric].
func (s Scores) Of(task graphs.Task) float64 {
	return map[string]float64{"accuracy": s.Accuracy, "roc_auc": s.ROCAUC, "mae": s.MAE}[Metric(task)]
}

// Evaluate scores one prediction for each labelled graph of data. classes is the model's [Model.Classes].
// A declined graph counts as wrong, and missing targets are left out.
func Evaluate(data *graphs.Dataset, classes []string, predictions []Prediction) (Scores, error) {
	if err := checkPredictions(data, classes, predictions); err != nil {
		return Scores{}, err
	}
	if data.Task == graphs.Classification {
		return classScores(data, classes, predictions), nil
	}
	var each []float64
	for t := range data.Targets {
		var values, differences []float64
		var positive []bool
		for i, g := range data.Graphs {
			if !math.IsNaN(g.Target[t]) {
				values, positive = append(values, predictions[i].Values[t]), append(positive, g.Target[t] == 1)
				differences = append(differences, math.Abs(predictions[i].Values[t]-g.Target[t]))
			}
		}
		if data.Task == graphs.Regression {
			each = append(each, stat.Mean(differences, nil))
		} else {
			each = append(each, ROCAUC(values, positive))
		}
	}
	if data.Task == graphs.Regression {
		return Scores{MAE: meanOfDefined(each)}, nil
	}
	return Scores{ROCAUC: meanOfDefined(each)}, nil
}

func checkPredictions(data *graphs.Dataset, classes []string, predictions []Prediction) error {
	if err := cmp.Or(data.Check(), data.CheckLabelled()); err != nil {
		return err
	}
	if len(predictions) != len(data.Graphs) {
		return fmt.Errorf("%d predictions for %d graphs", len(predictions), len(data.Graphs))
	}
	for _, p := range predictions {
		if data.Task == graphs.Classification && (len(p.Probabilities) != len(classes) || len(classes) == 0) ||
			data.Task != graphs.Classification && len(p.Values) != len(data.Targets) {
			return fmt.Errorf("the prediction for graph %s does not fit this %s task", p.Graph, data.Task)
		}
	}
	return nil
}

func classScores(data *graphs.Dataset, classes []string, predictions []Prediction) Scores {
	right, total := map[string]int{}, 0
	for i, g := range data.Graphs {
		if predictions[i].Label == g.Label {
			right[g.Label]++
			total++
		}
	}
	var recalls, areas []float64
	counts := data.ClassCounts()
	for _, class := range data.Classes() {
		recalls = append(recalls, float64(right[class])/float64(counts[class]))
	}
	values, positive := make([]float64, len(predictions)), make([]bool, len(predictions))
	for c, class := range classes {
		for i, p := range predictions {
			values[i], positive[i] = p.Probabilities[c], data.Graphs[i].Label == class
		}
		areas = append(areas, ROCAUC(values, positive))
	}
	return Scores{
		Accuracy:         float64(total) / float64(len(predictions)),
		BalancedAccuracy: stat.Mean(recalls, nil),
		ROCAUC:           meanOfDefined(areas),
	}
}

func meanOfDefined(values []float64) float64 {
	if values = slices.DeleteFunc(values, math.IsNaN); len(values) == 0 {
		return 0
	}
	return stat.Mean(values, nil)
}

// ROCAUC returns the chance that a positive has a higher score than a negative, with ties counted half.
// It is NaN unless there is one flag for each score and both kinds occur.
func ROCAUC(scores []float64, positive []bool) float64 {
	if len(scores) != len(positive) || !slices.Contains(positive, true) || !slices.Contains(positive, false) ||
		slices.ContainsFunc(scores, math.IsNaN) {
		return math.NaN()
	}
	scores, positive = slices.Clone(scores), slices.Clone(positive)
	stat.SortWeightedLabeled(scores, positive, nil)
	truePositives, falsePositives, _ := stat.ROC(nil, scores, positive, nil)
	return integrate.Trapezoidal(falsePositives, truePositives)
}
