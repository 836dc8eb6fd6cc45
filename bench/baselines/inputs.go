package baselines

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/rng"
)

// array is one input for one graph, in row-major order.
type array struct {
	dims   []int
	values []float32
}

func zeros(dims ...int) array {
	size := 1
	for _, dim := range dims {
		size *= dim
	}
	return array{dims, make([]float32, size)}
}

// source is a data set that has been checked, matched to the model's features and analysed.
type source struct {
	*graphs.Dataset
	nodes, edges features.Bound
	shapes       []backbone.Shape // each once
	buckets      []int            // each graph's position in shapes
	analyses     [][]array        // of each graph
}

// prepare refuses what the model cannot take, before any work is done, and then analyses the graphs.
func (m *model) prepare(ctx context.Context, data *graphs.Dataset, warn func(string)) (s *source, err error) {
	if err := data.Check(); err != nil {
		return nil, err
	}
	s = &source{Dataset: data, analyses: make([][]array, len(data.Graphs))}
	for i, g := range data.Graphs {
		shape := m.shapeOf(g)
		if err := m.checkSize(g.Nodes, shape); err != nil {
			return nil, fmt.Errorf("graph %s is %w", data.GraphName(i), err)
		}
		if !slices.Contains(s.shapes, shape) {
			s.shapes = append(s.shapes, shape)
		}
		s.buckets = append(s.buckets, slices.Index(s.shapes, shape))
	}
	if s.nodes, err = m.learnt.Nodes.Bind(data, warn); err != nil {
		return nil, err
	}
	if m.arch.usesEdges {
		if s.edges, err = m.learnt.Edges.Bind(data, warn); err != nil {
			return nil, err
		}
	}
	for i := 0; i < len(data.Graphs) && m.arch.analyse != nil; i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.analyses[i], err = m.arch.analyse(m.network(), data.Graphs[i], s.shapes[s.buckets[i]]); err != nil {
			return nil, fmt.Errorf("graph %s: %w", data.GraphName(i), err)
		}
	}
	return s, nil
}

// inputs returns the tensors that describe some graphs of one shape, padded to count graphs.
func (m *model) inputs(s *source, indices []int, count int, random func(row int) *rand.Rand) []*backend.Tensor {
	shape := s.shapes[s.buckets[indices[0]]]
	list, scales, extra := make([]*graphs.Graph, len(indices)), make([]float32, count), make([][]array, len(indices))
	for row, i := range indices {
		list[row], scales[row], extra[row] = s.Graphs[i], float32(float64(s.Graphs[i].Nodes)/m.learnt.MeanNodes), s.analyses[i]
		if m.arch.describe != nil {
			extra[row] = m.arch.describe(m.network(), list[row], shape, s.edges, random(row))
		}
	}
	return slices.Concat(backbone.Batch(list, count, shape, s.nodes, s.edges), []*backend.Tensor{backend.Floats(scales, count, 1)}, stack(extra, count))
}

// blankInputs returns the [model.inputs] of one empty graph.
func (m *model) blankInputs() (tensors []*backend.Tensor, err error) {
	n, shape := m.network(), backbone.Shape{Nodes: 4, Arcs: 4}
	nodes, edges := features.Bound{Encoder: m.learnt.Nodes}, features.Bound{Encoder: m.learnt.Edges}
	var extra []array
	if m.arch.describe != nil {
		extra = m.arch.describe(n, &graphs.Graph{}, shape, edges, rng.New(0, "blank"))
	} else if m.arch.analyse != nil {
		if extra, err = m.arch.analyse(n, &graphs.Graph{}, shape); err != nil {
			return nil, err
		}
	}
	return slices.Concat(backbone.Batch(nil, 1, shape, nodes, edges), []*backend.Tensor{backend.Floats([]float32{0}, 1, 1)}, stack([][]array{extra}, 1)), nil
}

// stack joins the arrays [graph][input] into one tensor [count, ...] for each input.
func stack(arrays [][]array, count int) (tensors []*backend.Tensor) {
	for j, first := range arrays[0] {
		all := zeros(append([]int{count}, first.dims...)...)
		for row, list := range arrays {
			copy(all.values[row*len(first.values):], list[j].values)
		}
		tensors = append(tensors, backend.Floats(all.values, all.dims...))
	}
	return tensors
}
