package show

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

// ROC draws each class's ROC curve against the other classes, with the area under it in the
// legend. Of two classes it draws the second, since the first is its mirror image. classes
// are the model's Classes. Graphs that have no label or no probabilities are left out.
func ROC(data *graphs.Dataset, predictions []learn.Prediction, classes []string, options ...Option) error {
	return showFigure("ROC", options, func(s *settings) (*figure, error) {
		curves, err := rocCurves(data, predictions, classes)
		if err != nil {
			return nil, err
		}
		if s.xLabel == "" && s.yLabel == "" {
			s.xLabel, s.yLabel = "false positive rate", "true positive rate"
		}
		c := newChart(s)
		c.line(dashed, xy(0, 0), xy(1, 1))
		for i, curve := range curves {
			if err := c.series(i, curve); err != nil {
				return nil, err
			}
		}
		c.legend = append(c.legend, key{name: "chance", line: dashed})
		return c.figure(360, 330)
	})
}

func rocCurves(data *graphs.Dataset, predictions []learn.Prediction, classes []string) (curves []Series, err error) {
	if err := checkPredictions(data, predictions, classes); err != nil {
		return nil, err
	}
	for c, class := range classes {
		var scores []float64
		var inside []bool
		for i, p := range predictions {
			if data.Graphs[i].Label == "" || len(p.Probabilities) == 0 {
				continue
			}
			if !finite(p.Probabilities[c]) {
				return nil, fmt.Errorf("graph %s has the probability %v", data.GraphName(i), p.Probabilities[c])
			}
			scores, inside = append(scores, p.Probabilities[c]), append(inside, data.Graphs[i].Label == class)
		}
		if len(classes) == 2 && c == 0 || !slices.Contains(inside, true) || !slices.Contains(inside, false) {
			continue
		}
		curve := Series{Name: fmt.Sprintf("%s (AUC %.3f)", class, learn.ROCAUC(scores, inside))}
		stat.SortWeightedLabeled(scores, inside, nil)
		curve.Y, curve.X, _ = stat.ROC(nil, scores, inside, nil)
		curves = append(curves, curve)
	}
	if curves == nil {
		return nil, errors.New("no class has scored graphs both inside and outside it")
	}
	return curves, nil
}
