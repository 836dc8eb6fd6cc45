package show

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Tree draws a rooted tree from the top down, with a short name on each node. Node 0 is the root, and parents[v]
// is an earlier node for every other v. The first list of [Highlight] rings some nodes.
func Tree(parents []int, names []string, options ...Option) error {
	return showFigure("Tree", options, func(s *settings) (*figure, error) {
		if len(parents) == 0 || len(names) != len(parents) {
			return nil, fmt.Errorf("a tree needs a root, and a name for each node: there are %d nodes and %d names", len(parents), len(names))
		}
		depths, leaves := make([]int, len(parents)), make([]float64, len(parents))
		for v := 1; v < len(parents); v++ {
			if parents[v] < 0 || parents[v] >= v {
				return nil, fmt.Errorf("node %d has the parent %d, which is not an earlier node", v, parents[v])
			}
			depths[v] = depths[parents[v]] + 1
		}
		if slices.ContainsFunc(entry(s.highlights, 0), func(v int) bool { return v < 0 || v >= len(parents) }) {
			return nil, errors.New("a node to highlight is not in the tree")
		}
		// Each node lies over the middle of its leaves.
		for v := len(parents) - 1; v >= 0; v-- {
			if leaves[v] = max(leaves[v], 1); v > 0 {
				leaves[parents[v]] += leaves[v]
			}
		}
		middles, next := make([]float64, len(parents)), make([]float64, len(parents))
		for v := range parents {
			if v > 0 {
				next[v] = next[parents[v]]
				next[parents[v]] += leaves[v]
			}
			middles[v] = (next[v] + leaves[v]/2) / leaves[0]
		}
		levels := slices.Max(depths) + 1
		f := &figure{width: vg.Length(cmp.Or(s.width, 780)), height: vg.Length(cmp.Or(s.height, 60*levels))}
		f.draw = func(c draw.Canvas) {
			at := func(v int) vg.Point {
				return vg.Point{X: c.Min.X + vg.Length(middles[v])*f.width, Y: c.Max.Y - (vg.Length(depths[v])+0.5)*f.height/vg.Length(levels)}
			}
			for v := 1; v < len(parents); v++ {
				c.StrokeLines(draw.LineStyle{Color: muted, Width: 1}, []vg.Point{at(parents[v]), at(v)})
			}
			radius := min(11, max(2, 0.35*f.width/vg.Length(leaves[0])))
			for _, v := range entry(s.highlights, 0) {
				c.DrawGlyphNoClip(draw.GlyphStyle{Color: ink, Radius: radius + 2.5, Shape: draw.CircleGlyph{}}, at(v))
			}
			for v, name := range names {
				c.DrawGlyphNoClip(draw.GlyphStyle{Color: faint, Radius: radius, Shape: draw.CircleGlyph{}}, at(v))
				nodeName(c, name, at(v), radius, faint)
			}
		}
		return f, nil
	})
}
