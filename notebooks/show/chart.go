package show

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var dashed = draw.LineStyle{Color: muted, Width: 1.2, Dashes: []vg.Length{5, 4}}

// chart is a pair of axes in the package's style, with what is drawn on them.
type chart struct {
	*plot.Plot
	settings *settings
	x, y     axis
	legend   []key
}

func newChart(s *settings) *chart {
	c := &chart{Plot: plot.New(), settings: s, x: axis{span: emptySpan}, y: axis{span: emptySpan}}
	c.X.Label.Text, c.Y.Label.Text = oneLine(s.xLabel), oneLine(s.yLabel)
	for _, a := range []*plot.Axis{&c.X, &c.Y} {
		for style, size := range map[*text.Style]vg.Length{&a.Label.TextStyle: 12, &a.Tick.Label: 11} {
			plain := textStyle(size, style.XAlign)
			style.Color, style.Font, style.Handler = plain.Color, plain.Font, plain.Handler
		}
		a.Color, a.Tick.Color, a.Tick.Length, a.Label.Padding, a.Padding = muted, muted, 4, 5, 0
	}
	c.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: faint, Width: 0.5}})
	return c
}

// mark draws in the data area, given the map from data to the page.
type mark func(c draw.Canvas, at func(plotter.XY) vg.Point)

func (m mark) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	m(c, func(point plotter.XY) vg.Point { return vg.Point{X: x(point.X), Y: y(point.Y)} })
}

// place widens the axes to hold the points, and has paint draw them.
func (c *chart) place(points plotter.XYs, paint func(draw.Canvas, []vg.Point)) {
	for _, p := range points {
		c.x.include(p.X)
		c.y.include(p.Y)
	}
	c.Add(mark(func(canvas draw.Canvas, at func(plotter.XY) vg.Point) {
		page := make([]vg.Point, len(points))
		for i, p := range points {
			page[i] = at(p)
		}
		paint(canvas, page)
	}))
}

func (c *chart) line(style draw.LineStyle, points ...plotter.XY) {
	c.place(points, func(canvas draw.Canvas, page []vg.Point) {
		canvas.StrokeLines(style, canvas.ClipLinesXY(page)...)
	})
}

func (c *chart) glyphs(style draw.GlyphStyle, points ...plotter.XY) {
	c.place(points, func(canvas draw.Canvas, page []vg.Point) {
		for _, p := range page {
			canvas.DrawGlyph(style, p)
		}
	})
}

func (c *chart) area(fill color.Color, points ...plotter.XY) {
	c.place(points, func(canvas draw.Canvas, page []vg.Point) {
		canvas.FillPolygon(fill, canvas.ClipPolygonXY(page))
	})
}

func xy(x, y float64) plotter.XY { return plotter.XY{X: x, Y: y} }

// finish adds the reference lines and fits the axes.
func (c *chart) finish() error {
	if c.x.low > c.x.high {
		return errors.New("there are no finite values to plot")
	}
	patterns := [][]vg.Length{dashed.Dashes, {1.5, 3}, {10, 3, 2, 3}}
	for i, r := range c.settings.references {
		if !finite(r.y) {
			return fmt.Errorf("the reference %q is %v", r.name, r.y)
		}
		style := dashed
		style.Dashes = patterns[i%len(patterns)]
		c.y.include(r.y)
		c.legend = append(c.legend, key{name: r.name, line: style})
		c.Add(mark(func(canvas draw.Canvas, at func(plotter.XY) vg.Point) {
			if y := at(xy(c.x.low, r.y)).Y; canvas.ContainsY(y) {
				canvas.StrokeLine2(style, canvas.Min.X, y, canvas.Max.X, y)
			}
		}))
	}
	if limits := c.settings.limits; limits != nil {
		if err := limits.check(); err != nil {
			return err
		}
		c.y.span = *limits
	}
	if err := c.x.apply(&c.X); err != nil {
		return fmt.Errorf("the x axis: %w", err)
	}
	if err := c.y.apply(&c.Y); err != nil {
		return fmt.Errorf("the y axis: %w", err)
	}
	return nil
}

func (c *chart) figure(width, height int) (*figure, error) {
	if err := c.finish(); err != nil {
		return nil, err
	}
	return &figure{
		width:  vg.Length(cmp.Or(c.settings.width, width)),
		height: vg.Length(cmp.Or(c.settings.height, height)),
		draw:   c.Draw,
		legend: c.legend,
	}, nil
}
