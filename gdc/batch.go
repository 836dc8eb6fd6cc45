package gdc

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/graphnb/graphnb/gdc/internal/order"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/digest"
	"github.com/graphnb/graphnb/internal/train"
)

// item is a graph that is ready to be put into batches.
type item struct {
	*graphs.Graph
	codes    []float32 // [node][feature]
	order    order.Draw
	key      uint64 // of its random draws in prediction
	class    int    // -1 if it has no label, or one that the model does not know
	declined bool   // it is past the cut-off
}

var orders = map[Order]func(*graphs.Graph) order.Draw{
	OrderRandom: order.Random, OrderNone: order.None, OrderDegree: order.Degree, OrderRefine: order.Refine, OrderBreadth: order.Breadth,
}

// prepare checks data against the model and its size limit.
func (m *Model) prepare(data *graphs.Dataset, warn func(string)) ([]*item, error) {
	if err := data.Check(); err != nil {
		return nil, err
	}
	c := m.config
	items := make([]*item, len(data.Graphs))
	for i, g := range data.Graphs {
		items[i] = &item{Graph: g, class: slices.Index(m.learnt.Classes, g.Label), declined: c.Cutoff > 0 && g.Nodes > c.Cutoff}
		if !items[i].declined && train.Bucket(c.Buckets, g.Nodes) == 0 {
			return nil, fmt.Errorf("graph %s has %d nodes, and this model's limit is %d", data.GraphName(i), g.Nodes, slices.Max(c.Buckets))
		}
	}
	encode := func(*graphs.Graph) []float32 { return nil }
	if c.Features != FeaturesNone {
		encoder, err := m.learnt.Nodes.Bind(data, warn)
		if err != nil {
			return nil, err
		}
		encode = func(g *graphs.Graph) []float32 { return encoder.Encode(g, -1) } // ±1, like the adjacency
	}
	for _, it := range items {
		if !it.declined {
			it.codes, it.order, it.key = encode(it.Graph), orders[c.Order](it.Graph), digest.Structure(it.Graph)
		}
	}
	return items, nil
}

// accepted returns the items that are not past the cut-off.
func accepted(items []*item) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.declined })
}

// buckets returns the size to which each item is padded, after cropping if crop is not 0.
func (m *Model) buckets(items []*item, crop int) []int {
	sizes := make([]int, len(items))
	for i, it := range items {
		sizes[i] = train.Bucket(m.config.Buckets, min(it.Nodes, cmp.Or(crop, it.Nodes)))
	}
	return sizes
}

// cropped keeps two of an order's aligned runs of crop/2 nodes. Their matrix
// holds blocks from on and off the diagonal, as the whole one does.
func cropped(nodes []int, crop int, r *rand.Rand) []int {
	if crop == 0 || len(nodes) <= crop {
		return nodes
	}
	runs := slices.Collect(slices.Chunk(nodes, crop/2))
	chosen := r.Perm(len(runs))[:2]
	return slices.Concat(runs[slices.Min(chosen)], runs[slices.Max(chosen)])
}

// batch is rows of graphs, padded to one size, each under k classes. Rows that are never set are harmless.
// The fields are those of [inputs].
type batch struct {
	architecture
	rows, size, k                           int
	x, weight, noise, sigma, nodes, context []float32
	class                                   []int32
}

func (a architecture) newBatch(rows, size, k int) *batch {
	length := rows * a.variables(size)
	return &batch{
		architecture: a, rows: rows, size: size, k: k,
		x: make([]float32, length), weight: make([]float32, length), noise: make([]float32, length),
		sigma: slices.Repeat([]float32{1}, rows), nodes: make([]float32, rows*size*(1+a.given)),
		context: make([]float32, rows*a.contextWidth()), class: make([]int32, rows*k),
	}
}

// row returns one row of an array that has an entry for each variable.
func (b *batch) row(values []float32, row int) []float32 {
	n := b.variables(b.size)
	return values[row*n:][:n]
}

// setGraph writes the subgraph on nodes, in their order, as ±1.
//
// The weights make L_DEN a mean over the graph's node pairs, plus a mean over
// its diffused features, as in SwinGNN. Eq. 15 has a sum, whose scale is too large for logits.
func (b *batch) setGraph(row int, it *item, nodes []int) {
	x, weight, n := b.row(b.x, row), b.row(b.weight, row), len(nodes)
	position := slices.Repeat([]int{-1}, it.Nodes)
	for i, v := range nodes {
		position[v] = i
		for j := i + 1; j < n; j++ {
			x[i*b.size+j], weight[i*b.size+j] = -1, 2/float32(n*(n-1))
		}
		at := b.size*b.size + i*b.NodeOut
		for f := range b.NodeOut {
			x[at+f], weight[at+f] = it.codes[v*b.NodeOut+f], 1/float32(n*b.NodeOut)
		}
		node := b.nodes[(row*b.size+i)*(1+b.given):]
		node[0] = 1
		copy(node[1:], it.codes[v*b.given:][:b.given])
	}
	for _, e := range it.Edges {
		if i, j := position[e.U], position[e.V]; i >= 0 && j >= 0 {
			x[min(i, j)*b.size+max(i, j)] = 1
		}
	}
	b.setContext(row, it)
}

// setNoise draws a value for each of the row's free variables, in an order that padding does not change.
func (b *batch) setNoise(row int, sigma float64, draw func() float64) {
	b.sigma[row] = float32(sigma)
	noise := b.row(b.noise, row)
	for i, w := range b.row(b.weight, row) {
		if w > 0 {
			noise[i] = float32(draw())
		}
	}
}

// setClasses gives the row k classes, counting up from first and stopping at the last one.
func (b *batch) setClasses(row, first int) {
	for j := range b.k {
		b.class[row*b.k+j] = int32(min(first+j, b.Classes-1))
	}
}

func (b *batch) tensors() []*backend.Tensor {
	return []*backend.Tensor{
		backend.Floats(b.x, b.rows, b.variables(b.size)),
		backend.Floats(b.weight, b.rows, b.variables(b.size)),
		backend.Floats(b.noise, b.rows, b.variables(b.size)),
		backend.Floats(b.sigma, b.rows),
		backend.Floats(b.nodes, b.rows, b.size, 1+b.given),
		backend.Floats(b.context, b.rows, b.contextWidth()),
		backend.Ints(b.class, b.rows, b.k),
	}
}

// capacity returns how many matrices of a size go into one forward pass.
// It does not depend on the data, so a graph meets the same executable in any company.
func (s *session) capacity(size int) int {
	entries := 64 * 32 * 32
	if s.device.IsGPU() {
		entries *= 16
	}
	return max(1, entries/(size*size))
}
