package show

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/graphnb/graphnb/learn"
)

// Curve plots a model's training loss, validation loss and validation score,
// and marks the checkpoint that was kept: the first with the lowest validation loss.
func Curve(points []learn.Point, options ...Option) error {
	return showFigure("Curve", options, func(s *settings) (*figure, error) { return curveFigure(points, s) })
}

func curveFigure(points []learn.Point, s *settings) (*figure, error) {
	if len(points) == 0 {
		return nil, errors.New("the curve has no points: train the model first")
	}
	panels := []Series{{Name: "training loss"}, {Name: "validation loss"}, {Name: "validation score"}}
	for _, p := range points {
		for i, y := range []float64{p.TrainLoss, p.ValidLoss, p.ValidScore} {
			panels[i].X, panels[i].Y = append(panels[i].X, float64(p.Epoch)), append(panels[i].Y, y)
		}
	}
	kept, dot := selected(points), draw.GlyphStyle{Color: palette[3], Radius: 5, Shape: draw.CircleGlyph{}}
	var charts []*chart
	for _, panel := range panels {
		c := newChart(&settings{xLabel: "epoch", yLabel: panel.Name})
		c.x.whole, c.y.log = true, s.logY && len(charts) < 2
		c.x.include(panel.X...)
		if err := c.series(0, panel); err != nil {
			return nil, err
		}
		if kept >= 0 && finite(panel.Y[kept]) {
			c.glyphs(dot, xy(panel.X[kept], panel.Y[kept]))
		}
		if c.y.span == emptySpan { // a run that diverged still shows its other panels
			c.y.include(1)
		}
		if err := c.finish(); err != nil {
			return nil, err
		}
		charts = append(charts, c)
	}
	f := &figure{width: vg.Length(cmp.Or(s.width, 780)), height: vg.Length(cmp.Or(s.height, 190))}
	f.draw = func(canvas draw.Canvas) {
		for i, c := range charts {
			c.Draw(draw.Tiles{Rows: 1, Cols: len(charts), PadX: 18}.At(canvas, i, 0))
		}
	}
	if kept >= 0 {
		p := points[kept]
		name := fmt.Sprintf("selected: epoch %d, validation loss %s, score %s", p.Epoch, number(p.ValidLoss, 3), number(p.ValidScore, 3))
		f.legend = []key{{name: name, glyph: dot}}
	}
	return f, nil
}

// selected returns the index of the [learn.Selected] point among those whose validation loss is finite, or -1.
func selected(points []learn.Point) int {
	usable := slices.DeleteFunc(slices.Clone(points), func(p learn.Point) bool { return !finite(p.ValidLoss) })
	best := learn.Selected(usable).ValidLoss
	return slices.IndexFunc(points, func(p learn.Point) bool { return p.ValidLoss == best })
}
