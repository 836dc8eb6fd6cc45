package pfgnn

import (
	"context"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/learn"
)

// Predict implements [learn.Model], from the vectors of [Model.Embed].
func (m *Model) Predict(ctx context.Context, data *graphs.Dataset, options ...learn.Option) ([]learn.Prediction, error) {
	if m.learnt.Outputs() == 0 {
		return nil, errUntrained
	}
	s, src, err := m.start(ctx, data, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	embeddings, err := s.embed(ctx, src, "predicting")
	if err != nil {
		return nil, err
	}
	outputs, err := s.outputs(ctx, embeddings)
	if err != nil {
		return nil, err
	}
	return m.learnt.Predictions(data, outputs), nil
}

// outputs returns each graph's logits or standardised targets.
func (s *session) outputs(ctx context.Context, embeddings [][]float64) (outputs [][]float64, err error) {
	const count = 64
	for chunk := range slices.Chunk(embeddings, count) {
		inputs := []*backend.Tensor{s.learnt.headInput(chunk, count)}
		out, err := s.eval(ctx, "head", inputs, func(n network, p nn.Params, in []*graph.Node) []*graph.Node {
			return []*graph.Node{n.head(p, in[0])}
		})
		if err != nil {
			return nil, err
		}
		outputs = slices.AppendSeq(outputs, slices.Chunk(out[0][:len(chunk)*s.learnt.Outputs()], s.learnt.Outputs()))
	}
	return outputs, nil
}

// headInput returns embeddings as the head takes them, padded to [count, size].
func (l learnt) headInput(embeddings [][]float64, count int) *backend.Tensor {
	size := len(embeddings[0])
	values := make([]float32, count*size)
	for i, embedding := range embeddings {
		for j, value := range embedding {
			if len(l.Embedding) > 0 {
				value = (value - l.Embedding[j].Mean) / l.Embedding[j].Std
			}
			values[i*size+j] = float32(value)
		}
	}
	return backend.Floats(values, count, size)
}
