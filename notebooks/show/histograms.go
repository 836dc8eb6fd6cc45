package show

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// Histograms overlays the distribution of each series' Y, on shared bins. Heights
// are shares of a series, so samples of different sizes compare. Whole numbers
// in a short range, such as degrees, get a bin each.
func Histograms(series []Series, options ...Option) error {
	return showFigure("Histograms", options, func(s *settings) (*figure, error) {
		b, err := fitBins(series)
		if err != nil {
			return nil, err
		}
		s.yLabel = cmp.Or(s.yLabel, "share")
		c := newChart(s)
		c.x.whole, c.y.grounds = b.whole, true
		for i, one := range series {
			var steps plotter.XYs
			for j, share := range b.shares(one.Y) {
				steps = append(steps, xy(b.edge(j), share), xy(b.edge(j+1), share))
			}
			steps = append(append(plotter.XYs{xy(b.edge(0), 0)}, steps...), xy(b.edge(b.count), 0))
			c.area(translucent(colorOf(i)), steps...)
			c.line(draw.LineStyle{Color: colorOf(i), Width: 1.4}, steps...)
			c.legend = append(c.legend, swatch(one.Name, colorOf(i)))
		}
		return c.figure(560, 260)
	})
}

// bins are count intervals of one width.
type bins struct {
	start, width float64
	count        int
	whole        bool
}

func fitBins(series []Series) (bins, error) {
	values, largest, whole := emptySpan, 0, true
	for _, s := range series {
		values.include(s.Y...)
		largest = max(largest, len(s.Y))
		for _, v := range s.Y {
			whole = whole && (!finite(v) || v == math.Round(v))
		}
	}
	extent := values.high - values.low
	if !finite(extent) {
		return bins{}, errors.New("there are no finite values to plot")
	}
	if whole || extent == 0 {
		width := math.Ceil((extent + 1) / 40)
		return bins{values.low - 0.5, width, int(extent/width) + 1, whole}, nil
	}
	count := min(max(int(2*math.Sqrt(float64(largest))), 8), 40)
	return bins{values.low, extent / float64(count), count, false}, nil
}

func (b bins) edge(i int) float64 { return b.start + float64(i)*b.width }

// shares returns the share of the finite values that falls in each bin.
func (b bins) shares(values []float64) []float64 {
	shares, total := make([]float64, b.count), 0.0
	for _, v := range values {
		if finite(v) {
			shares[min(int((v-b.start)/b.width), b.count-1)]++
			total++
		}
	}
	for i := range shares {
		shares[i] /= max(total, 1)
	}
	return shares
}
