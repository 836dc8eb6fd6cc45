// Package objective is what a discriminative network learns to output: one logit for each class or
// label, or each target in standard units. It holds the losses, and turns outputs into predictions.
package objective

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/learn"
)

// Goal says what a network's outputs stand for. Model files embed it.
type Goal struct {
	Task    graphs.Task        `json:"task"`
	Classes []string           `json:"classes"`
	Targets []features.Scaling `json:"targets"` // the network predicts standardised values
}

// Fit fixes the classes, or the targets and their scalings.
func Fit(data *graphs.Dataset) Goal {
	goal := Goal{Task: data.Task}
	if goal.Task == graphs.Classification {
		goal.Classes = data.Classes()
		return goal
	}
	for j, name := range data.Targets {
		var values []float64
		for _, g := range data.Graphs {
			if goal.Task == graphs.Regression && !math.IsNaN(g.Target[j]) {
				values = append(values, g.Target[j])
			}
		}
		goal.Targets = append(goal.Targets, features.FitScaling(name, values))
	}
	return goal
}

// Check reports a goal, read from a file, that no fitting could have made.
func (o Goal) Check() error {
	classifies := o.Task == graphs.Classification && len(o.Classes) >= 2 && len(o.Targets) == 0
	hasTargets := (o.Task == graphs.MultiLabel || o.Task == graphs.Regression) && len(o.Classes) == 0 && len(o.Targets) > 0
	if !classifies && !hasTargets {
		return errors.New("its classes and targets do not match its task")
	}
	return features.Encoder{Attributes: o.Targets}.Check()
}

// Outputs counts the network's outputs. It is 0 before fitting.
func (o Goal) Outputs() int { return len(o.Classes) + len(o.Targets) }

// TargetNames returns the names of the targets, or nil for classification.
func (o Goal) TargetNames() (names []string) {
	for _, target := range o.Targets {
		names = append(names, target.Column)
	}
	return names
}

// Predictions puts each graph's outputs into the user's own labels and units.
func (o Goal) Predictions(data *graphs.Dataset, outputs [][]float64) []learn.Prediction {
	predictions := make([]learn.Prediction, len(outputs))
	for i, output := range outputs {
		p, logTotal := learn.Prediction{Graph: data.GraphName(i)}, floats.LogSumExp(output)
		for j, value := range output {
			switch o.Task {
			case graphs.Classification:
				p.Probabilities = append(p.Probabilities, math.Exp(value-logTotal))
			case graphs.MultiLabel:
				p.Values = append(p.Values, 1/(1+math.Exp(-value)))
			default:
				p.Values = append(p.Values, o.Targets[j].Mean+o.Targets[j].Std*value)
			}
		}
		if o.Task == graphs.Classification {
			p.Label = o.Classes[floats.MaxIdx(output)]
		}
		predictions[i] = p
	}
	return predictions
}

// Score returns the [Goal.MeanLoss] of each graph's outputs, and the task's metric.
func (o Goal) Score(data *graphs.Dataset, outputs [][]float64) (loss, score float64, err error) {
	scores, err := learn.Evaluate(data, o.Classes, o.Predictions(data, outputs))
	return o.MeanLoss(data, outputs), scores.Of(o.Task), err
}
