package gdc

import (
	"context"
	"math"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// setView writes a view into a row, with its draw-th noise out of so many.
//
// A graph's noise levels step through their quantiles by the golden ratio, from a
// random start. Each is distributed as in training, and together they cover the range evenly.
func (s *session) setView(b *batch, row int, v view, draw, draws int) {
	position := v.number*draws + draw
	_, quantile := math.Modf(s.random(v.item, "sigma").Float64() + float64(position)*math.Phi)
	b.setGraph(row, v.item, v.nodes)
	b.setNoise(row, s.config.sigma(quantile), s.random(v.item, "noise", uint64(position)).NormFloat64)
}

// approximate scores a class by its negated denoising error, Eq. 19, averaged over noise draws.
func (s *session) approximate(draws int) scorer {
	a := s.architecture()
	build := func(p nn.Params, in inputs) *graph.Node { return graph.ReduceSum(a.errors(p, in), -1) }
	return func(ctx context.Context, size int, views []view) ([][]float64, error) {
		k := min(a.classes, s.capacity(size)) // a large graph takes its classes a few at a time
		rows, scores := s.capacity(size)/k, newScores(len(views), a.classes)
		for start := 0; start < len(views)*draws; start += rows {
			b, used := a.newBatch(rows, size, k), min(rows, len(views)*draws-start)
			for row := range used {
				s.setView(b, row, views[(start+row)/draws], (start+row)%draws, draws)
			}
			for first := 0; first < a.classes; first += k {
				for row := range used {
					b.setClasses(row, first)
				}
				errors, err := evaluate[[]float32](ctx, s, "errors", b, build)
				if err != nil {
					return nil, err
				}
				for row := range used {
					for j := range min(k, a.classes-first) {
						scores[(start+row)/draws][first+j] -= float64(errors[row*k+j]) / float64(draws)
					}
				}
			}
		}
		return scores, nil
	}
}

func newScores(rows, columns int) [][]float64 {
	scores := make([][]float64, rows)
	for i := range scores {
		scores[i] = make([]float64, columns)
	}
	return scores
}
