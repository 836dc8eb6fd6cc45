package gdc

import (
	"context"
	"errors"
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/learn"
)

// DenoisingLoss is L_DEN on the adjacency matrices of some graphs. Lower is better.
type DenoisingLoss struct {
	Model float64 `json:"model"` // under each graph's own class

	// Formula is that of D = tanh(x/σ² + logit(p)/2), where p is the graphs' mean density. It is the best denoiser that looks
	// at one entry at a time. A model that does worse has not yet learnt to round, and is too little trained to be judged as a generative model.
	Formula float64 `json:"formula"`
}

// DenoisingLoss sets the model's L_DEN on labelled graphs beside that of a formula, with the same node orders and noise.
// It leaves out graphs past the cut-off.
func (m *Model) DenoisingLoss(ctx context.Context, data *graphs.Dataset, options ...learn.Option) (loss DenoisingLoss, err error) {
	const draws = 8
	s, items, err := m.start(ctx, data, options)
	if err != nil {
		return loss, err
	}
	defer s.Close()
	if err := errors.Join(data.CheckLabelled(), m.checkClasses(data)); err != nil {
		return loss, err
	}
	if items = accepted(items); len(items) == 0 {
		return loss, errors.New("there is no graph within the cutoff")
	}
	density := 0.0
	for _, it := range items {
		density += float64(len(it.Edges)) / float64(max(1, it.Nodes*(it.Nodes-1)/2)*len(items))
	}
	share, a := 1/float64(draws*len(items)), s.architecture()
	for i, size := range s.buckets(items, 0) {
		rows := min(draws, s.capacity(size))
		for first := 0; first < draws; first += rows {
			b, used := a.newBatch(rows, size, 1), min(rows, draws-first)
			for row := range used {
				s.setView(b, row, s.view(items[i], first+row, 0), 0, 1)
				b.setClasses(row, items[i].class)
				loss.Formula += share * b.formulaError(row, density)
			}
			sums, err := evaluate[[]float32](ctx, s, "adjacency errors", b, func(p nn.Params, in inputs) *Node {
				return ReduceSum(in.matrix(Squeeze(a.errors(p, in), 1)), 1, 2)
			})
			if err != nil {
				return loss, err
			}
			for _, sum := range sums[:used] {
				loss.Model += share * float64(sum)
			}
		}
	}
	return loss, nil
}

// formulaError is the formula's L_DEN on the matrix of one row.
func (b *batch) formulaError(row int, density float64) (sum float64) {
	sigma, noise, weight := float64(b.sigma[row]), b.of(b.noise, row), b.of(b.weight, row)
	prior := math.Log(density/(1-density)) / 2
	for i, x := range b.of(b.x, row)[:b.feature(0, 0)] {
		miss := math.Tanh((float64(x)+sigma*float64(noise[i]))/(sigma*sigma)+prior) - float64(x)
		sum += float64(weight[i]) * miss * miss
	}
	return edm.Lambda(sigma) * sum
}
