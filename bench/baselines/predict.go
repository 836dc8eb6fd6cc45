package baselines

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/digest"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

var errOverflow = errors.New("the network's output is NaN or infinite")

// Predict implements [learn.Model].
func (m *model) Predict(ctx context.Context, data *graphs.Dataset, options ...learn.Option) ([]learn.Prediction, error) {
	if m.learnt.Outputs() == 0 {
		return nil, errUntrained
	}
	_, outputs, err := m.apply(ctx, data, "predicting", learn.Resolve(options...))
	if err != nil {
		return nil, err
	}
	return m.learnt.Predictions(data, outputs), nil
}

// Embed implements [learn.Embedder], with the vectors that the network's head takes.
func (m *model) Embed(ctx context.Context, data *graphs.Dataset, options ...learn.Option) ([][]float64, error) {
	if m.learnt.weights == nil {
		return nil, errUntrained
	}
	embeddings, _, err := m.apply(ctx, data, "embedding", learn.Resolve(options...))
	return embeddings, err
}

func (m *model) apply(ctx context.Context, data *graphs.Dataset, stage string, o learn.Options) (embeddings, outputs [][]float64, err error) {
	src, err := m.prepare(ctx, data, o.Warn)
	if err != nil {
		return nil, nil, err
	}
	device, err := backend.Open(ctx, o.Warn)
	if err != nil {
		return nil, nil, err
	}
	weights := backend.Floats(m.learnt.weights, len(m.learnt.weights))
	defer backend.Free(weights)
	return m.forward(ctx, device, weights, src, o.Seed, func(done int) {
		o.Progress(learn.Progress{Stage: stage, Done: done, Total: len(data.Graphs)})
	})
}

// forward returns each graph's embedding and outputs, as means over the draws.
func (m *model) forward(ctx context.Context, device *backend.Backend, weights *backend.Tensor, src *source, seed uint64, report func(done int)) (embeddings, outputs [][]float64, err error) {
	n, layout := m.network(), m.learnt.Layout
	program := backend.Program{Key: n.key("forward"), Build: func(in []*graph.Node) []*graph.Node {
		p := layout.Bind(in[0])
		embedding, _ := n.embed(p, in[1:])
		return []*graph.Node{embedding, n.head(p, embedding, nil)}
	}}
	embeddings, outputs = make([][]float64, len(src.Graphs)), make([][]float64, len(src.Graphs))
	draws, done := max(1, n.Draws), 0
	for _, group := range train.Group(src.buckets) {
		count := m.passCount(src.shapes[src.buckets[group[0]]])
		for first := 0; first < len(group)*draws; first += count {
			rows := make([]int, min(count, len(group)*draws-first))
			for row := range rows {
				rows[row] = group[(first+row)/draws]
			}
			out, err := device.Eval(ctx, program, weights, m.inputs(src, rows, count, func(row int) *rand.Rand {
				return rng.New(seed, "baseline", digest.Structure(src.Graphs[rows[row]]), uint64((first+row)%draws))
			})...)
			if err != nil {
				return nil, nil, err
			}
			size := len(out[0]) / count
			for row, i := range rows {
				embedding, output := out[0][row*size:][:size], out[1][row*n.outputs:][:n.outputs]
				if !archive.Finite(embedding) || !archive.Finite(output) {
					return nil, nil, fmt.Errorf("graph %s: %w", src.GraphName(i), errOverflow)
				}
				embeddings[i], outputs[i] = addShare(embeddings[i], embedding, draws), addShare(outputs[i], output, draws)
				if (first+row+1)%draws == 0 {
					done++
					report(done)
				}
			}
		}
	}
	return embeddings, outputs, nil
}

// addShare adds values/parts to sum, which is nil at first.
func addShare(sum []float64, values []float32, parts int) []float64 {
	if sum == nil {
		sum = make([]float64, len(values))
	}
	for i, v := range values {
		sum[i] += float64(v) / float64(parts)
	}
	return sum
}
