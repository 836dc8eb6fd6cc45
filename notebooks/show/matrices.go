package show

import (
	"fmt"
	"image"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/graphnb/graphnb/graphs"
)

// Adjacency draws the adjacency matrix of each graph, with node 0 at the top left.
// See [Titles] and [Columns].
func Adjacency(gs []*graphs.Graph, options ...Option) error {
	return showFigure("Adjacency", options, func(s *settings) (*figure, error) {
		if err := preparePanels(gs, s); err != nil {
			return nil, err
		}
		return grid(len(gs), s, func(i int, c draw.Canvas) {
			// Where nodes share a pixel, it shows whether any of them has an edge.
			n := min(gs[i].Nodes, pixels(c))
			cells := make([][]float64, n)
			for row := range cells {
				cells[row] = make([]float64, n)
			}
			for _, e := range gs[i].Edges {
				u, v := e.U*n/gs[i].Nodes, e.V*n/gs[i].Nodes
				cells[u][v], cells[v][u] = 1, 1
			}
			drawMatrix(c, cells, scale{span{0, 1}, paper})
		})
	})
}

// Matrices draws matrices, each as [row][column], on one colour scale: from
// white to blue, or from blue through white to red if any value is negative.
// NaN is grey. See [Range], [Titles] and [Columns].
func Matrices(matrices [][][]float64, options ...Option) error {
	return showFigure("Matrices", options, func(s *settings) (*figure, error) {
		values := emptySpan
		for i, matrix := range matrices {
			for j, row := range matrix {
				if len(row) != len(matrix[0]) {
					return nil, fmt.Errorf("matrix %d has %d values in row 0 and %d in row %d", i+1, len(matrix[0]), len(row), j)
				}
				values.include(row...)
			}
		}
		colors, err := newScale(values, values.low < 0, s.limits, paper)
		if err != nil {
			return nil, err
		}
		f, err := grid(len(matrices), s, func(i int, c draw.Canvas) { drawMatrix(c, matrices[i], colors) })
		if err != nil {
			return nil, err
		}
		f.scale = &colors
		return f, nil
	})
}

// pixels returns the number of the PNG's pixels along a side of the square c.
func pixels(c draw.Canvas) int { return int(math.Round(float64(density * c.Size().X))) }

// drawMatrix paints pixel by pixel, since a scaled image would be blurred.
func drawMatrix(c draw.Canvas, matrix [][]float64, colors scale) {
	if len(matrix) > 0 && len(matrix[0]) > 0 {
		rows, columns := len(matrix), len(matrix[0])
		width, height := max(1, pixels(c)*columns/max(rows, columns)), max(1, pixels(c)*rows/max(rows, columns))
		picture := image.NewNRGBA(image.Rect(0, 0, width, height))
		for y := range height {
			for x := range width {
				picture.SetNRGBA(x, y, colors.color(matrix[y*rows/height][x*columns/width]))
			}
		}
		c.Min.X += vg.Length((pixels(c)-width)/2) / density
		c.Max.X, c.Min.Y = c.Min.X+vg.Length(width)/density, c.Max.Y-vg.Length(height)/density
		c.DrawImage(c.Rectangle, picture)
	}
	outline(c, rectangle(c.Min.X, c.Min.Y, c.Max.X, c.Max.Y))
}
