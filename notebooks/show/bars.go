package show

import (
	"cmp"
	"fmt"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars plots a group of bars for each name in groups. Each series has one Y for each group.
func Bars(groups []string, series []Series, options ...Option) error {
	return showFigure("Bars", options, func(s *settings) (*figure, error) {
		c := newChart(s)
		c.y.grounds = true
		width := 0.76 / float64(len(series))
		for i, one := range series {
			if len(one.Y) != len(groups) {
				return nil, fmt.Errorf("series %q has %d values for %d groups", one.Name, len(one.Y), len(groups))
			}
			if err := one.checkSpread(); err != nil {
				return nil, err
			}
			c.legend = append(c.legend, swatch(one.Name, colorOf(i)))
			for j, y := range one.Y {
				if x := float64(j) + width*(float64(i)-float64(len(series)-1)/2); finite(y) {
					c.area(colorOf(i), bar(x-0.46*width, x+0.46*width, y)...)
					c.errorBar(draw.LineStyle{Color: ink, Width: 1}, x, y, entry(one.Spread, j))
				}
			}
		}
		pageWidth := cmp.Or(s.width, min(max(560, 90*len(groups)), 900))
		for j, group := range groups {
			c.x.include(float64(j)-0.45, float64(j)+0.45)
			label := shorten(c.X.Tick.Label, group, vg.Length(pageWidth-80)/vg.Length(len(groups)))
			c.x.ticks = append(c.x.ticks, plot.Tick{Value: float64(j), Label: label})
		}
		c.y.include(0)
		return c.figure(pageWidth, 280)
	})
}

func bar(left, right, height float64) plotter.XYs {
	return plotter.XYs{xy(left, 0), xy(left, height), xy(right, height), xy(right, 0)}
}
