package pfgnn

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/objective"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

// trainHead is training under Frozen: every graph is embedded once, by the starting weights.
func (m *Model) trainHead(ctx context.Context, device *backend.Backend, trainSource, validSource *source, checkpoint string, o learn.Options) (train.Result, error) {
	s := &session{m, o, device, backend.Floats(m.learnt.weights, len(m.learnt.weights))}
	defer s.close()
	embeddings, err := s.embed(ctx, trainSource, "embedding")
	if err != nil {
		return train.Result{}, err
	}
	validEmbeddings, err := s.embed(ctx, validSource, "embedding")
	if err != nil {
		return train.Result{}, err
	}
	for j := range embeddings[0] {
		column := make([]float64, len(embeddings))
		for i, embedding := range embeddings {
			column[i] = embedding[j]
		}
		m.learnt.Embedding = append(m.learnt.Embedding, features.FitScaling("", column))
	}

	n, l, count := m.network(), m.learnt, m.config.Batch
	result, err := train.Run(ctx, device, train.Task{
		Key: fmt.Sprintf("pfgnn head %s %v", l.Task, n), Layout: l.Layout, Start: l.weights,
		Plan: func(r *rand.Rand) [][]int {
			return train.Batches(make([]int, len(embeddings)), func(int) int { return count }, r)
		},
		Inputs: func(indices []int, _ *rand.Rand) []*backend.Tensor {
			var rows [][]float64
			for _, i := range indices {
				rows = append(rows, embeddings[i])
			}
			return append(l.Truths(trainSource.Dataset, indices, count), l.headInput(rows, count))
		},
		Loss: func(p nn.Params, in []*graph.Node) *graph.Node {
			return graph.ReduceAllMean(objective.Losses(l.Task, n.head(p, in[2]), in[0], in[1]))
		},
		Validate: func(ctx context.Context, weights *backend.Tensor) (loss, score float64, err error) {
			return (&session{m, o, device, weights}).score(ctx, validSource.Dataset, validEmbeddings)
		},
	}, m.config.Training, checkpoint, o)
	if err == nil { // undo weight decay on all that comes before the head
		head := slices.IndexFunc(l.Layout, func(e nn.Entry) bool { return strings.HasPrefix(e.Name, "head.") })
		copy(result.Weights, l.weights[:l.Layout[head].Offset])
	}
	return result, err
}
