package show

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// Series is one named set of values in a plot. Values that are not finite are left out.
type Series struct {
	Name   string    // its entry in the legend, or "" for none
	X      []float64 // for [Lines]; nil for 1, 2, 3, ...
	Y      []float64 // the heights, or the sample of [Histograms]
	Spread []float64 // nil, or how far an error bar reaches above and below each Y
}

var shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}}

// Lines plots each series as a line. See [Axes], [LogX], [LogY], [Markers], [Reference] and [Range].
func Lines(series []Series, options ...Option) error {
	return showFigure("Lines", options, func(s *settings) (*figure, error) {
		c := newChart(s)
		c.x.log, c.y.log, c.x.whole = s.logX, s.logY, true
		for i, one := range series {
			if err := c.series(i, one); err != nil {
				return nil, err
			}
		}
		return c.figure(560, 280)
	})
}

// series draws s in the colour and shape of position i, with a gap at each missing value.
func (c *chart) series(i int, s Series) error {
	if s.X != nil && len(s.X) != len(s.Y) {
		return fmt.Errorf("series %q has %d X values for %d Y values", s.Name, len(s.X), len(s.Y))
	}
	if err := s.checkSpread(); err != nil {
		return err
	}
	k := key{name: s.Name, line: draw.LineStyle{Color: colorOf(i), Width: 1.8}}
	glyph := draw.GlyphStyle{Color: colorOf(i), Radius: 3.5, Shape: shapes[i%len(shapes)]}
	if c.settings.markers {
		k.glyph = glyph
	}
	c.legend = append(c.legend, k)

	runs := []plotter.XYs{nil}
	for j, y := range s.Y {
		x := float64(j + 1)
		if s.X != nil {
			x = s.X[j]
		}
		if !finite(x) || !finite(y) {
			runs = append(runs, nil)
			continue
		}
		c.x.whole = c.x.whole && x == math.Round(x)
		runs[len(runs)-1] = append(runs[len(runs)-1], xy(x, y))
		c.errorBar(draw.LineStyle{Color: colorOf(i), Width: 1}, x, y, entry(s.Spread, j))
	}
	for _, run := range runs {
		c.line(k.line, run...)
		if c.settings.markers || len(run) == 1 {
			c.glyphs(glyph, run...)
		}
	}
	return nil
}

func (s Series) checkSpread() error {
	if s.Spread != nil && len(s.Spread) != len(s.Y) {
		return fmt.Errorf("series %q has %d spreads for %d values", s.Name, len(s.Spread), len(s.Y))
	}
	if slices.ContainsFunc(s.Spread, func(v float64) bool { return v < 0 }) {
		return fmt.Errorf("series %q has a negative spread", s.Name)
	}
	return nil
}

func (c *chart) errorBar(style draw.LineStyle, x, y, spread float64) {
	if spread > 0 && finite(spread) {
		c.line(style, xy(x, y-spread), xy(x, y+spread))
	}
}
