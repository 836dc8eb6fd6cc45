package learn

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/graphnb/graphnb/graphs"
)

// Bin is the predictions whose confidence, the probability of the predicted class, lies in one tenth of the scale.
type Bin struct {
	Count      int
	Confidence float64 // their mean confidence
	Accuracy   float64 // the share of them that is right
}

// Reliability says whether probabilities can be taken at their word.
type Reliability struct {
	Bins [10]Bin
	// Error is the expected calibration error: the bins' gaps between confidence and accuracy, weighted
	// by their counts. Chance alone gives about 0.08 on 100 graphs and 0.03 on 1,000, so pool the folds.
	Error float64
}

// Calibration bins class predictions by confidence. Declined and unlabelled graphs are left out.
func Calibration(data *graphs.Dataset, predictions []Prediction) (Reliability, error) {
	var r Reliability
	if err := data.Check(); err != nil {
		return r, err
	}
	if len(predictions) != len(data.Graphs) {
		return r, fmt.Errorf("%d predictions for %d graphs", len(predictions), len(data.Graphs))
	}
	total := 0
	for i, p := range predictions {
		if p.Label == "" || data.Graphs[i].Label == "" || len(p.Probabilities) == 0 {
			continue
		}
		confidence := slices.Max(p.Probabilities)
		if !(confidence >= 0 && confidence <= 1+1e-9) {
			return r, fmt.Errorf("graph %s has the probability %v", p.Graph, confidence)
		}
		bin := &r.Bins[min(int(confidence*float64(len(r.Bins))), len(r.Bins)-1)]
		bin.Count++
		bin.Confidence += confidence
		if p.Label == data.Graphs[i].Label {
			bin.Accuracy++
		}
		total++
	}
	if total == 0 {
		return r, errors.New("no graph has both a label and a predicted class")
	}
	for i := range r.Bins {
		bin := &r.Bins[i]
		r.Error += math.Abs(bin.Confidence-bin.Accuracy) / float64(total)
		bin.Confidence, bin.Accuracy = bin.Confidence/float64(max(1, bin.Count)), bin.Accuracy/float64(max(1, bin.Count))
	}
	return r, nil
}
