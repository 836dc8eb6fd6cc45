package gdc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/graphnb/graphnb/gdc/internal/order"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/digest"
	"github.com/graphnb/graphnb/internal/estimator"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

// item is a graph that is ready to be put into batches.
type item struct {
	*graphs.Graph
	name      string
	codes     []float32 // [node][feature]
	edgeCodes []float32 // [edge][label]
	order     order.Draw
	key       uint64 // of its random draws in prediction
	class     int    // -1 if it has no label, or one that the model does not know
	declined  bool   // it is past the cut-off
}

var orders = map[Order]func(*graphs.Graph) order.Draw{
	OrderRandom: order.Random, OrderNone: order.None, OrderDegree: order.Degree, OrderRefine: order.Refine, OrderBreadth: order.Breadth,
}

func (c Config) declines(g *graphs.Graph) bool { return c.Cutoff > 0 && g.Nodes > c.Cutoff }

// Screen implements [learn.Screener].
func (m *Model) Screen(data *graphs.Dataset) error {
	if err := m.config.check(); err != nil {
		return err
	}
	limit := slices.Max(m.config.Buckets)
	for i, g := range data.Graphs {
		if g.Nodes > limit && !m.config.declines(g) {
			return fmt.Errorf("graph %s is %w: it has %d nodes, and this model's limit is %d", data.GraphName(i), learn.ErrTooLarge, g.Nodes, limit)
		}
	}
	return nil
}

// prepare checks data against the model and its size limit.
func (m *Model) prepare(data *graphs.Dataset, warn func(string)) ([]*item, error) {
	if m.learnt.Weights == nil {
		return nil, estimator.ErrUntrained
	}
	if err := data.Check(); err != nil {
		return nil, err
	}
	if err := m.Screen(data); err != nil {
		return nil, err
	}
	c, data := m.config, data.Undirected()
	items := make([]*item, len(data.Graphs))
	for i, g := range data.Graphs {
		items[i] = &item{Graph: g, name: data.GraphName(i), class: slices.Index(m.learnt.Classes, g.Label), declined: c.declines(g)}
	}
	encode := func(*graphs.Graph) []float32 { return nil }
	if c.Features != FeaturesNone {
		encoder, err := m.learnt.Nodes.Bind(data, warn)
		if err != nil {
			return nil, err
		}
		encode = func(g *graphs.Graph) []float32 { return encoder.Encode(g, -1) } // ±1, like the adjacency
	}
	edges, err := m.learnt.Edges.BindAmong(data, warn)
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		if !it.declined {
			it.edgeCodes = edges.Encode(it.Graph, -1)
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

// batchOf is rows of graphs, padded to one size, each under K classes.
type batchOf[T any] struct {
	X       T // [rows, variables]
	Weight  T // [rows, variables], positive for the free variables alone
	Noise   T // [rows, variables]
	Sigma   T // [rows]
	Nodes   T // [rows, size, 1 + given]: the mask, and then the clean features
	Context T // [rows, contextWidth]
	Class   T // [rows, K], integers
}

// batch is a [batchOf] that is being filled. Rows that are never set are harmless.
type batch struct {
	architecture
	row
	rows, k                                 int
	x, weight, noise, sigma, nodes, context []float32
	class                                   []int32
}

func (a architecture) newBatch(rows, size, k int) *batch {
	layout := a.rowOf(size)
	length := rows * layout.length()
	return &batch{
		architecture: a, row: layout, rows: rows, k: k,
		x: make([]float32, length), weight: make([]float32, length), noise: make([]float32, length),
		sigma: slices.Repeat([]float32{1}, rows), nodes: make([]float32, rows*size*(1+a.given)),
		context: make([]float32, rows*a.contextWidth()), class: make([]int32, rows*k),
	}
}

// setGraph writes the subgraph on nodes, in their order, as ±1.
//
// The weights make L_DEN a mean over the graph's node pairs, plus a mean over
// its diffused features, as in SwinGNN, and one over its edges' labels. Eq. 15 has a sum, whose scale is too large for logits.
func (b *batch) setGraph(row int, it *item, nodes []int) {
	x, weight, n := b.of(b.x, row), b.of(b.weight, row), len(nodes)
	diffused, labels := b.row.diffused, b.row.edgeLabels
	position := slices.Repeat([]int{-1}, it.Nodes)
	for i, v := range nodes {
		position[v] = i
		for j := i + 1; j < n; j++ {
			x[b.pair(i, j)], weight[b.pair(i, j)] = -1, 2/float32(n*(n-1))
			for l := range labels {
				x[b.label(i, j, l)], weight[b.label(i, j, l)] = -1, 2/float32(n*(n-1)*labels)
			}
		}
		for f := range diffused {
			x[b.feature(i, f)], weight[b.feature(i, f)] = it.codes[v*diffused+f], 1/float32(n*diffused)
		}
		node := b.nodes[(row*b.size+i)*(1+b.given):]
		node[0] = 1
		copy(node[1:], it.codes[v*b.given:][:b.given])
	}
	for number, e := range it.Edges {
		if i, j := position[e.U], position[e.V]; i >= 0 && j >= 0 {
			x[b.pair(i, j)] = 1
			for l, code := range it.edgeCodes[number*labels:][:labels] {
				x[b.label(i, j, l)] = code
			}
		}
	}
	b.setContext(b.context[row*b.contextWidth():], it)
}

// setNoise draws a value for each of the row's free variables, in an order that padding does not change.
func (b *batch) setNoise(row int, sigma float64, draw func() float64) {
	b.sigma[row] = float32(sigma)
	noise := b.of(b.noise, row)
	for i, w := range b.of(b.weight, row) {
		if w > 0 {
			noise[i] = float32(draw())
		}
	}
}

// setClasses gives the row k classes, counting up from first and stopping at the last one.
func (b *batch) setClasses(row, first int) {
	for j := range b.k {
		b.class[row*b.k+j] = int32(min(first+j, b.classes-1))
	}
}

func (b *batch) tensors() batchOf[*backend.Tensor] {
	return batchOf[*backend.Tensor]{
		X:       backend.Floats(b.x, b.rows, b.length()),
		Weight:  backend.Floats(b.weight, b.rows, b.length()),
		Noise:   backend.Floats(b.noise, b.rows, b.length()),
		Sigma:   backend.Floats(b.sigma, b.rows),
		Nodes:   backend.Floats(b.nodes, b.rows, b.size, 1+b.given),
		Context: backend.Floats(b.context, b.rows, b.contextWidth()),
		Class:   backend.Ints(b.class, b.rows, b.k),
	}
}

// capacity returns how many matrices of a size go into one forward pass.
// It does not depend on the data, so a graph meets the same executable in any company.
func (s *session) capacity(size int) int {
	entries := 64 * 32 * 32
	if s.Device.IsGPU() {
		entries *= 16
	}
	return max(1, entries/(size*size))
}
