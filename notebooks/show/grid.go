package show

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/graphnb/graphnb/graphs"
)

// grid lays out count panels in rows. paint is given a square canvas for panel i.
func grid(count int, s *settings, paint func(i int, c draw.Canvas)) (*figure, error) {
	const gap, widest = 12, 6
	if count == 0 {
		return nil, errors.New("there is nothing to draw")
	}
	if len(s.titles) > count {
		return nil, fmt.Errorf("%d titles for %d panels", len(s.titles), count)
	}
	columns := min(s.columns, count)
	if columns <= 0 {
		columns = ceilDivide(count, ceilDivide(count, widest))
	}
	side := min(max(840/columns-gap, 80), 280)
	width, height := vg.Length(cmp.Or(s.width, side)), vg.Length(cmp.Or(s.height, side))
	var heading vg.Length
	if cmp.Or(s.titles...) != "" {
		heading = lineHeight
	}
	return &figure{
		width:  vg.Length(columns)*(width+gap) - gap,
		height: vg.Length(ceilDivide(count, columns))*(heading+height+gap) - gap,
		draw: func(c draw.Canvas) {
			for i := range count {
				middle := c.Min.X + vg.Length(i%columns)*(width+gap) + width/2
				top := c.Max.Y - vg.Length(i/columns)*(heading+height+gap)
				write(c, textStyle(12, text.XCenter), vg.Point{X: middle, Y: top - heading/2 + 1}, keepingEnd(entry(s.titles, i), entry(s.titleEnds, i), width), width)
				side := min(width, height)
				corner := vg.Point{X: middle - side/2, Y: top - heading - side}
				paint(i, draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: side, Y: side})}})
			}
		},
	}, nil
}

// keepingEnd cuts a panel's title to fit, but spares its end as far as it can.
func keepingEnd(title, end string, room vg.Length) string {
	style := textStyle(12, text.XCenter)
	start, found := strings.CutSuffix(title, end)
	if !found || style.Width(oneLine(title)) <= room {
		return title
	}
	return shorten(style, start, room-style.Width(oneLine(end))-1) + end
}

func ceilDivide(a, b int) int { return (a + b - 1) / b }

// preparePanels checks the graphs' structure, and titles them unless the user has.
func preparePanels(gs []*graphs.Graph, s *settings) error {
	var bare graphs.Dataset
	var titles, ends []string
	for i, g := range gs {
		if g == nil {
			return fmt.Errorf("graph %d is nil", i+1)
		}
		bare.Graphs = append(bare.Graphs, &graphs.Graph{Name: g.Name, Nodes: g.Nodes, NodeNames: g.NodeNames, Edges: g.Edges})
		titles, ends = append(titles, graphTitle(g)), append(ends, ", class "+g.Label)
	}
	if s.titles == nil {
		s.titles, s.titleEnds = titles, ends
	}
	return bare.Check()
}

func graphTitle(g *graphs.Graph) string {
	name := g.Name
	if _, err := strconv.Atoi(name); err == nil {
		name = "graph " + name
	}
	switch {
	case g.Label == "":
		return name
	case name == "":
		return "class " + g.Label
	}
	return name + ", class " + g.Label
}
