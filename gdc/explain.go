package gdc

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/learn"
)

// Evidence splits the difference between two classes' [Approx] scores over a graph's
// parts, in the user's node numbering. A positive value speaks for the first class.
type Evidence struct {
	Total float64     // the score difference, before calibration: the sum over pairs u < v and over nodes
	Pairs [][]float64 // [node][node], symmetric; a missing edge is evidence too, and so are an edge's diffused labels
	Edges []float64   // Pairs at each of the graph's Edges, in their order
	Nodes []float64   // each node's part through its diffused features; 0 without those
}

// Explain returns the evidence for class and against another class in each graph,
// averaged over all of the model's node orders. It sees the whole graph, as Predict does under Config.Whole.
//
// The split is exact, but only [Den] and [Sum] tie an error to the pair that causes
// it. Under [Clf] the network is free to put its verdict anywhere in the matrix.
func (m *Model) Explain(ctx context.Context, data *graphs.Dataset, class, against string, options ...learn.Option) ([]Evidence, error) {
	first, err1 := m.classIndex(class)
	second, err2 := m.classIndex(against)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	if first == second {
		return nil, fmt.Errorf("evidence needs two different classes, not %q twice", class)
	}
	s, items, err := m.using(Approx).startAll(ctx, data, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	m.warnUnlessGenerative(s.options)
	evidence := make([]Evidence, len(items))
	for i, size := range s.buckets(items, 0) {
		s.options.Progress(learn.Progress{Stage: "explaining", Done: i, Total: len(items)})
		if evidence[i], err = s.explain(ctx, items[i], size, int32(first), int32(second)); err != nil {
			return nil, err
		}
	}
	s.options.Progress(learn.Progress{Stage: "explaining", Done: len(items), Total: len(items)})
	return evidence, nil
}

func (s *session) explain(ctx context.Context, it *item, size int, class, against int32) (Evidence, error) {
	a := s.architecture()
	build := func(p nn.Params, in inputs) *graph.Node {
		errors := graph.Split(a.errors(p, in), 1, 2)
		return graph.Sub(errors[1], errors[0])
	}
	e := Evidence{Pairs: newScores(it.Nodes, it.Nodes), Edges: make([]float64, len(it.Edges)), Nodes: make([]float64, it.Nodes)}
	noises := s.config.Noises
	rows, total := max(1, s.capacity(size)/2), s.config.orders()*noises
	for start := 0; start < total; start += rows {
		b, views := a.newBatch(rows, size, 2), make([]view, min(rows, total-start))
		for row := range views {
			views[row] = s.view(it, (start+row)/noises, 0)
			s.setView(b, row, views[row], (start+row)%noises, noises)
			b.class[2*row], b.class[2*row+1] = class, against
		}
		out, err := evaluate[[]float32](ctx, s, "evidence", b, build)
		if err != nil {
			return e, err
		}
		for row, v := range views {
			terms := b.of(out, row)
			for i, u := range v.nodes {
				for j := i + 1; j < len(v.nodes); j++ {
					share := float64(terms[b.pair(i, j)]) / float64(total)
					for l := range a.edgeLabels {
						share += float64(terms[b.label(i, j, l)]) / float64(total)
					}
					e.Pairs[u][v.nodes[j]] += share
					e.Pairs[v.nodes[j]][u] += share
					e.Total += share
				}
				for _, term := range terms[b.feature(i, 0):][:a.diffused] {
					e.Nodes[u] += float64(term) / float64(total)
					e.Total += float64(term) / float64(total)
				}
			}
		}
	}
	for i, edge := range it.Edges {
		e.Edges[i] = e.Pairs[edge.U][edge.V]
	}
	return e, nil
}
