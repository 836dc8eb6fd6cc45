package show

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

// Confusion draws a confusion matrix: how many graphs of each true class, a row, were given each
// class, a column. A cell is shaded by its share of the row, so a rare class shows as well as a common
// one. classes are the model's Classes. Unlabelled graphs are left out, and declined ones have a column.
func Confusion(data *graphs.Dataset, predictions []learn.Prediction, classes []string, options ...Option) error {
	return showFigure("Confusion", options, func(s *settings) (*figure, error) {
		m, err := countConfusion(data, predictions, classes)
		if err != nil {
			return nil, err
		}
		width := min(max(720/len(m.columns), 30), 72)
		height := min(max(480/len(m.rows), 18), 44)
		return &figure{
			width:  vg.Length(cmp.Or(s.width, int(m.left())+width*len(m.columns))),
			height: vg.Length(cmp.Or(s.height, 2*lineHeight+height*len(m.rows))),
			draw:   m.draw,
		}, nil
	})
}

type confusion struct {
	rows, columns []string // the true and the predicted classes, where "" is declined
	counts        [][]int  // [row][column]
}

func countConfusion(data *graphs.Dataset, predictions []learn.Prediction, classes []string) (*confusion, error) {
	if err := checkPredictions(data, predictions, classes); err != nil {
		return nil, err
	}
	if len(data.Classes()) == 0 {
		return nil, errors.New("no graph has a label")
	}
	m := &confusion{rows: slices.Clone(classes), columns: slices.Clone(classes)}
	for _, class := range data.Classes() {
		if !slices.Contains(classes, class) { // the model never saw it
			m.rows = append(m.rows, class)
		}
	}
	if slices.ContainsFunc(predictions, func(p learn.Prediction) bool { return p.Label == "" }) {
		m.columns = append(m.columns, "")
	}
	const most = 60
	if len(m.rows) > most {
		return nil, fmt.Errorf("%d classes are too many to draw: the limit is %d", len(m.rows), most)
	}
	for range m.rows {
		m.counts = append(m.counts, make([]int, len(m.columns)))
	}
	for i, g := range data.Graphs {
		if g.Label != "" {
			m.counts[slices.Index(m.rows, g.Label)][slices.Index(m.columns, predictions[i].Label)]++
		}
	}
	return m, nil
}

// left is the room for the rows' names and their heading.
func (m *confusion) left() (room vg.Length) {
	for _, name := range m.rows {
		room = max(room, textStyle(12, text.XRight).Width(oneLine(name)))
	}
	return lineHeight + min(vg.Length(math.Ceil(float64(room)))+1, 140) + 8
}

func (m *confusion) draw(c draw.Canvas) {
	cells := draw.Crop(c, m.left(), 0, 0, -2*lineHeight)
	width, height := cells.Size().X/vg.Length(len(m.columns)), cells.Size().Y/vg.Length(len(m.rows))
	centred, upright := textStyle(12, text.XCenter), textStyle(12, text.XCenter)
	upright.Rotation = math.Pi / 2
	write(c, centred, vg.Point{X: cells.Center().X, Y: c.Max.Y - lineHeight/2}, "predicted class", c.Size().X)
	write(c, upright, vg.Point{X: c.Min.X + 6, Y: cells.Center().Y}, "true class", c.Size().Y)
	for j, name := range m.columns {
		at := vg.Point{X: cells.Min.X + (vg.Length(j)+0.5)*width, Y: cells.Max.Y + lineHeight/2}
		write(c, centred, at, cmp.Or(name, "(declined)"), width-2)
	}
	for i, row := range m.counts {
		top, total := cells.Max.Y-vg.Length(i)*height, 0
		write(c, textStyle(12, text.XRight), vg.Point{X: cells.Min.X - 8, Y: top - height/2}, m.rows[i], m.left()-lineHeight-8)
		for _, count := range row {
			total += count
		}
		for j, count := range row {
			left, share, style := cells.Min.X+vg.Length(j)*width, float64(count)/float64(max(1, total)), centred
			cell := rectangle(left, top-height, left+width, top)
			c.FillPolygon(scale{span{0, 1}, paper}.color(share), cell)
			if outline(c, cell); share > 0.55 {
				style.Color = paper
			}
			write(c, style, vg.Point{X: left + width/2, Y: top - height/2}, strconv.Itoa(count), width)
		}
	}
}
