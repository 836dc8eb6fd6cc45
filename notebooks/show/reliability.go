package show

import (
	"errors"
	"fmt"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

// Reliability draws a reliability diagram: in ten bins of the predicted class's
// probability, the share of correct predictions against the mean probability,
// over bars for the share of the graphs in each bin. classes are the model's
// Classes. Graphs that have no label or were declined are left out.
func Reliability(data *graphs.Dataset, predictions []learn.Prediction, classes []string, options ...Option) error {
	return showFigure("Reliability", options, func(s *settings) (*figure, error) {
		bins, total, err := binConfidence(data, predictions, classes)
		if err != nil {
			return nil, err
		}
		if s.xLabel == "" && s.yLabel == "" {
			s.xLabel, s.yLabel = "probability of the predicted class", "share correct"
		}
		c := newChart(s)
		c.y.grounds = true
		shade := mix(palette[1], paper, 0.55)
		var points plotter.XYs
		for i, b := range bins {
			if b.graphs > 0 {
				left := float64(i) / confidenceBins
				c.area(shade, bar(left+0.004, left+1.0/confidenceBins-0.004, b.graphs/total)...)
				points = append(points, xy(b.confidence/b.graphs, b.correct/b.graphs))
			}
		}
		observed := key{"observed", draw.LineStyle{Color: palette[0], Width: 1.8}, draw.GlyphStyle{Color: palette[0], Radius: 3.5, Shape: shapes[0]}}
		c.line(dashed, xy(0, 0), xy(1, 1))
		c.line(observed.line, points...)
		c.glyphs(observed.glyph, points...)
		c.legend = []key{observed, {name: "calibrated", line: dashed}, swatch("share of graphs", shade)}
		return c.figure(360, 330)
	})
}

const confidenceBins = 10

// confidenceBin holds sums over the graphs in one bin.
type confidenceBin struct{ graphs, correct, confidence float64 }

func binConfidence(data *graphs.Dataset, predictions []learn.Prediction, classes []string) (bins [confidenceBins]confidenceBin, total float64, err error) {
	if err := checkPredictions(data, predictions, classes); err != nil {
		return bins, 0, err
	}
	for i, p := range predictions {
		value, ok := confidence(p, classes)
		if !ok || data.Graphs[i].Label == "" {
			continue
		}
		if !(value >= 0 && value <= 1+1e-6) {
			return bins, 0, fmt.Errorf("graph %s has the probability %v", data.GraphName(i), value)
		}
		b := &bins[min(int(value*confidenceBins), confidenceBins-1)]
		b.graphs++
		b.confidence += value
		if p.Label == data.Graphs[i].Label {
			b.correct++
		}
		total++
	}
	if total == 0 {
		return bins, 0, errors.New("no graph has both a label and a probability")
	}
	return bins, total, nil
}
