package gdc

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// row is how the variables of one padded graph lie in a vector: its matrix, each node's diffused features, and then
// a matrix for each diffused edge label. Only the upper triangle of a matrix is free. The rest, and all padding, stays 0.
type row struct {
	size       int // nodes, with the padding
	diffused   int // features of a node
	edgeLabels int
}

func (r row) length() int           { return r.size * (r.size*(1+r.edgeLabels) + r.diffused) }
func (r row) pair(i, j int) int     { return min(i, j)*r.size + max(i, j) }
func (r row) feature(i, f int) int  { return r.size*r.size + i*r.diffused + f }
func (r row) label(i, j, l int) int { return r.feature(r.size, 0) + l*r.size*r.size + r.pair(i, j) }

// free counts the free variables of a graph of n nodes.
func (r row) free(n int) int { return n*(n-1)/2*(1+r.edgeLabels) + n*r.diffused }

// of returns the i-th of the rows that values holds one after another.
func (r row) of(values []float32, i int) []float32 { return values[i*r.length():][:r.length()] }

// matrix returns the part that belongs to pairs of nodes: [rows, variables] → [rows, size, size].
func (r row) matrix(x *Node) *Node {
	return Reshape(SliceAxis(x, 1, AxisRange(0, r.feature(0, 0))), -1, r.size, r.size)
}

// features returns the part that belongs to the nodes: [rows, variables] → [rows, size, diffused].
func (r row) features(x *Node) *Node {
	return Reshape(SliceAxis(x, 1, AxisRange(r.feature(0, 0), r.feature(r.size, 0))), -1, r.size, r.diffused)
}

// labelMatrices returns the part that belongs to the edges' labels: [rows, variables] → [rows, edgeLabels, size, size].
func (r row) labelMatrices(x *Node) *Node {
	return Reshape(SliceAxis(x, 1, AxisRangeToEnd(r.label(0, 0, 0))), -1, r.edgeLabels, r.size, r.size)
}

// mirrored makes upper triangles, [..., size, size], into symmetric matrices.
func mirrored(upper *Node) *Node { return Add(upper, Transpose(upper, upper.Rank()-2, upper.Rank()-1)) }

// join makes [rows, K, variables] of a row's parts, in their order. Each is [rows, K, ...], or nil if the row lacks it.
func (r row) join(parts ...*Node) *Node {
	var flat []*Node
	for _, part := range parts {
		if part != nil {
			flat = append(flat, Reshape(part, nn.Dims(part)[0], nn.Dims(part)[1], -1))
		}
	}
	return Concatenate(flat, -1)
}
