package pfgnn

import (
	"context"
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/learn"
)

// Predict implements [learn.Model], from the vectors of [Model.Embed].
func (m *Model) Predict(ctx context.Context, data *graphs.Dataset, options ...learn.Option) ([]learn.Prediction, error) {
	if m.learnt.outputs() == 0 {
		return nil, errUntrained
	}
	s, src, err := m.start(ctx, data, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	outputs, err := s.outputs(ctx, src)
	if err != nil {
		return nil, err
	}
	return m.learnt.predictions(data, outputs), nil
}

// outputs returns each graph's logits or standardised targets.
func (s *session) outputs(ctx context.Context, src *source) (outputs [][]float64, err error) {
	embeddings, err := s.embed(ctx, src, "predicting")
	if err != nil {
		return nil, err
	}
	const count = 64
	for chunk := range slices.Chunk(embeddings, count) {
		padded := make([]float64, count*len(chunk[0]))
		copy(padded, slices.Concat(chunk...))
		inputs := []*backend.Tensor{tensors.FromFlatDataAndDimensions(padded, count, len(chunk[0]))}
		out, err := s.eval(ctx, "head", inputs, func(n network, p nn.Params, in []*graph.Node) []*graph.Node {
			return []*graph.Node{n.head(p, graph.ConvertDType(in[0], dtypes.Float32))}
		})
		if err != nil {
			return nil, err
		}
		outputs = slices.AppendSeq(outputs, slices.Chunk(out[0][:len(chunk)*s.learnt.outputs()], s.learnt.outputs()))
	}
	return outputs, nil
}

// predictions puts the outputs into the user's own labels and units.
func (l learnt) predictions(data *graphs.Dataset, outputs [][]float64) []learn.Prediction {
	predictions := make([]learn.Prediction, len(outputs))
	for i, output := range outputs {
		p, logTotal := learn.Prediction{Graph: data.GraphName(i)}, floats.LogSumExp(output)
		for j, value := range output {
			switch l.Task {
			case graphs.Classification:
				p.Probabilities = append(p.Probabilities, math.Exp(value-logTotal))
			case graphs.MultiLabel:
				p.Values = append(p.Values, 1/(1+math.Exp(-value)))
			default:
				p.Values = append(p.Values, l.Targets[j].Mean+l.Targets[j].Std*value)
			}
		}
		if l.Task == graphs.Classification {
			p.Label = l.Classes[floats.MaxIdx(output)]
		}
		predictions[i] = p
	}
	return predictions
}
