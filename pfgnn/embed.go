package pfgnn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/digest"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/learn"
)

// Embed implements [learn.Embedder]. A vector holds Width numbers for the start and for each of
// the Depth steps: the readout of that step's particles. If a graph is too large, the error
// wraps [ErrTooLarge] and comes before any work.
func (m *Model) Embed(ctx context.Context, data *graphs.Dataset, options ...learn.Option) ([][]float64, error) {
	s, src, err := m.start(ctx, data, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.embed(ctx, src, "embedding")
}

var errOverflow = errors.New("the network's output is NaN or infinite")

// session is a model whose weights are on the device, for the length of one call.
type session struct {
	*Model
	learn.Options
	device  *backend.Backend
	weights *backend.Tensor
}

// start prepares data and opens a session, which the caller must close.
func (m *Model) start(ctx context.Context, data *graphs.Dataset, options []learn.Option) (*session, *source, error) {
	if m.learnt.weights == nil {
		return nil, nil, errUntrained
	}
	o := learn.Resolve(options...)
	src, err := m.prepare(data, o.Warn)
	if err != nil {
		return nil, nil, err
	}
	device, err := backend.Open(ctx, o.Warn)
	if err != nil {
		return nil, nil, err
	}
	return &session{m, o, device, backend.Floats(m.learnt.weights, len(m.learnt.weights))}, src, nil
}

func (s *session) close() { backend.Free(s.weights) }

// eval runs a computation on the weights and on inputs, which it frees.
func (s *session) eval(ctx context.Context, name string, inputs []*backend.Tensor, build func(n network, p nn.Params, in []*graph.Node) []*graph.Node) ([][]float64, error) {
	defer backend.Free(inputs...)
	n, layout := s.network(), s.learnt.Layout
	outputs, err := s.device.Run(ctx, backend.Program{
		Key: fmt.Sprintf("pfgnn %s %v", name, n),
		Build: func(in []*graph.Node) []*graph.Node {
			out := build(n, layout.Bind(in[0]), in[1:])
			for i := range out {
				out[i] = graph.ConvertDType(out[i], dtypes.Float64)
			}
			return out
		},
	}, append([]*backend.Tensor{s.weights}, inputs...)...)
	defer backend.Free(outputs...)
	values := make([][]float64, len(outputs))
	for i, t := range outputs {
		values[i] = tensors.MustCopyFlatData[float64](t)
	}
	return values, err
}

// search returns the results of [network.readout].
func (s *session) search(ctx context.Context, inputs []*backend.Tensor) ([][]float64, error) {
	return s.eval(ctx, "search", inputs, func(n network, p nn.Params, in []*graph.Node) []*graph.Node {
		embedding, logTotals := n.readout(n.run(p, in))
		return []*graph.Node{embedding, logTotals}
	})
}

// passStates is how many nodes one pass holds, over all its graphs and particles: about what fits the processor's cache.
func (s *session) passStates() int {
	if s.device.IsGPU() {
		return (1 << 22) / s.config.Width
	}
	return (1 << 17) / s.config.Width
}

func (s *session) embed(ctx context.Context, src *source, stage string) ([][]float64, error) {
	embeddings, done := make([][]float64, len(src.Graphs)), 0
	for i := range embeddings {
		embeddings[i] = make([]float64, (1+s.config.Depth)*s.config.Width)
	}
	finished := func() {
		done++
		s.Progress(learn.Progress{Stage: stage, Done: done, Total: len(embeddings)})
	}
	fill := s.sample
	if s.config.enumerates() {
		fill = s.enumerate
	}
	for _, group := range src.groups() {
		if err := fill(ctx, src, group, embeddings, finished); err != nil {
			return nil, err
		}
	}
	for i, embedding := range embeddings {
		if !finite(embedding) {
			return nil, fmt.Errorf("graph %s: %w", src.GraphName(i), errOverflow)
		}
	}
	return embeddings, nil
}

func finite(values []float64) bool {
	sum := floats.Sum(values)
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// random returns the generator for one run on a graph.
func (s *session) random(g *graphs.Graph, draw int) *rand.Rand {
	return rng.New(s.Seed, "particles", digest.Structure(g), uint64(draw))
}

// sample sets the embeddings of a group of graphs with one shape to their means over the draws.
func (s *session) sample(ctx context.Context, src *source, group []int, embeddings [][]float64, finished func()) error {
	draws := 1
	if s.config.samples() {
		draws = s.config.Draws
	}
	shape := src.shapes[group[0]]
	count := max(1, min(32, s.passStates()/(shape.Nodes*s.config.particles()), mostEntries/max(1, s.config.pairs(shape))))
	for first := 0; first < len(group)*draws; first += count {
		rows := make([]int, min(count, len(group)*draws-first))
		for row := range rows {
			rows[row] = group[(first+row)/draws]
		}
		noise := s.noise(src, rows, count, func(row int) *rand.Rand { return s.random(src.Graphs[rows[row]], (first+row)%draws) })
		out, err := s.search(ctx, slices.Concat(s.inputs(src, rows, count), noise))
		if err != nil {
			return err
		}
		for row, i := range rows {
			size := len(embeddings[i])
			if floats.AddScaled(embeddings[i], 1/float64(draws), out[0][row*size:][:size]); (first+row+1)%draws == 0 {
				finished()
			}
		}
	}
	return nil
}
