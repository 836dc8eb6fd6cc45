package show

import (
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
		if err := checkPredictions(data, predictions, classes); err != nil {
			return nil, err
		}
		reliability, err := learn.Calibration(data, predictions)
		if err != nil {
			return nil, err
		}
		width, total := 1/float64(len(reliability.Bins)), 0
		for _, b := range reliability.Bins {
			total += b.Count
		}
		if s.xLabel == "" && s.yLabel == "" {
			s.xLabel, s.yLabel = "probability of the predicted class", "share correct"
		}
		c := newChart(s)
		c.y.grounds = true
		shade := mix(palette[1], paper, 0.55)
		var points plotter.XYs
		for i, b := range reliability.Bins {
			if b.Count > 0 {
				left := float64(i) * width
				c.area(shade, bar(left+0.004, left+width-0.004, float64(b.Count)/float64(total))...)
				points = append(points, xy(b.Confidence, b.Accuracy))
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
