package gdc

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/learn"
)

// LogLikelihood implements [learn.Likelihood] by the probability-flow ODE, Eq. 20,
// averaged over node orders: Inference.Orders of them if the Method is [Exact], and otherwise three.
//
// It is a density over the upper triangle of the ±1 adjacency matrix, and over
// the node features where those are diffused; so it can be positive, and it grows
// with the node count. With clean features it is ln p(A | X, class).
func (m *Model) LogLikelihood(ctx context.Context, data *graphs.Dataset, options ...learn.Option) ([][]float64, error) {
	s, items, err := m.using(Exact).startAll(ctx, data, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	logs := make([][]float64, len(items))
	var fault error
	err = s.draw(ctx, items, s.inference("integrating"), func(i int, t *tally) {
		if logs[i] = t.mean(); t.check() != nil {
			fault = cmp.Or(fault, fmt.Errorf("graph %s: %w", data.GraphName(i), errNotFinite))
		}
	})
	if err = cmp.Or(err, fault); err != nil {
		return nil, err
	}
	return logs, nil
}

// probing is the program that returns [edm.Probe] of the network, with the batch's noise as the probe.
func (m *Model) probing() backend.Program {
	return m.program("probe", func(a architecture, p nn.Params, in inputs) []*graph.Node {
		denoised, trace := edm.Probe(a.denoiser(p, in), in.x, in.sigma, in.noise)
		return []*graph.Node{denoised, trace}
	})
}

// integrate scores a class by its log-likelihood under program, averaged over probes. There is one row for each
// view, probe and class. The classes share probes and steps, so that most of the error cancels between them.
func (s *session) integrate(probes int, program backend.Program) scorer {
	a := s.architecture()
	return func(ctx context.Context, size int, views []view) ([][]float64, error) {
		rows, total, scores := s.capacity(size), len(views)*probes*a.Classes, newScores(len(views), a.Classes)
		for start := 0; start < total; start += rows {
			b, used, free := a.newBatch(rows, size, 1), min(rows, total-start), make([]int, rows)
			for row := range used {
				pair := (start + row) / a.Classes
				v := views[pair/probes]
				r := s.random(v.item, "probe", uint64(v.number), uint64(pair%probes))
				b.setGraph(row, v.item, v.nodes)
				b.setNoise(row, 1, func() float64 { return float64(2*r.IntN(2) - 1) })
				b.setClasses(row, (start+row)%a.Classes)
				free[row] = a.free(v.Nodes)
			}
			logs, err := edm.LogLikelihood(func(x []float32, t float64) (denoised, trace []float32, err error) {
				out, err := s.device.Eval(ctx, program, s.weights, b.at(x, t).tensors()...)
				if err != nil {
					return nil, nil, err
				}
				return out[0], out[1], nil
			}, b.x, free, s.config.ODEEnd, s.config.ODESteps)
			if err != nil {
				return nil, err
			}
			for row := range used {
				scores[(start+row)/a.Classes/probes][(start+row)%a.Classes] += logs[row] / float64(probes)
			}
		}
		return scores, nil
	}
}

// free counts the free variables of a graph of n nodes.
func (a architecture) free(n int) int { return n*(n-1)/2 + n*a.NodeOut }

// at returns the batch with its graphs replaced by a solver's state at noise level t.
func (b *batch) at(x []float32, t float64) *batch {
	moved := *b
	moved.x, moved.sigma = x, slices.Repeat([]float32{float32(t)}, b.rows)
	return &moved
}
