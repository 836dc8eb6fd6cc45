package objective

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
)

// Truth returns what the outputs for g should be, and each one's share of its loss, which is 0 for a missing target.
func (o Goal) Truth(g *graphs.Graph) (values, shares []float32) {
	values, shares = make([]float32, o.Outputs()), make([]float32, o.Outputs())
	if o.Task == graphs.Classification {
		shares[slices.Index(o.Classes, g.Label)] = 1
	}
	for j, target := range o.Targets {
		if !math.IsNaN(g.Target[j]) {
			values[j], shares[j] = float32((g.Target[j]-target.Mean)/target.Std), 1/float32(len(o.Targets))
		}
	}
	return values, shares
}

// Truths returns the values and shares of some graphs, padded to count: twice [count, outputs].
func (o Goal) Truths(data *graphs.Dataset, indices []int, count int) []*backend.Tensor {
	size := o.Outputs()
	values, shares := make([]float32, count*size), make([]float32, count*size)
	for row, i := range indices {
		v, s := o.Truth(data.Graphs[i])
		copy(values[row*size:], v)
		copy(shares[row*size:], s)
	}
	return []*backend.Tensor{backend.Floats(values, count, size), backend.Floats(shares, count, size)}
}

// Losses compares outputs with [Goal.Truths]: three times [graphs, outputs] → [graphs].
func Losses(task graphs.Task, outputs, values, shares *Node) *Node {
	each := Abs(Sub(outputs, values))
	switch task {
	case graphs.Classification:
		each = Neg(LogSoftmax(outputs, 1))
	case graphs.MultiLabel:
		each = Sub(Softplus(outputs), Mul(values, outputs))
	}
	return ReduceSum(Mul(each, shares), 1)
}

// MeanLoss is the mean of [Losses] over the known targets, from outputs that are already computed.
func (o Goal) MeanLoss(data *graphs.Dataset, outputs [][]float64) float64 {
	var sum, total float64
	for i, output := range outputs {
		values, shares := o.Truth(data.Graphs[i])
		logTotal := floats.LogSumExp(output)
		for j, x := range output {
			loss := math.Abs(x - float64(values[j]))
			switch o.Task {
			case graphs.Classification:
				loss = logTotal - x
			case graphs.MultiLabel:
				loss = floats.LogSumExp([]float64{0, x}) - float64(values[j])*x
			}
			sum, total = sum+float64(shares[j])*loss, total+float64(shares[j])
		}
	}
	return sum / max(total, 1e-9)
}
