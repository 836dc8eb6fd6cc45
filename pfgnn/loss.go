package pfgnn

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
)

// truth returns what the outputs for g should be, and each one's share of its loss, which is 0 for a missing target.
func (l learnt) truth(g *graphs.Graph) (values, shares []float32) {
	values, shares = make([]float32, l.outputs()), make([]float32, l.outputs())
	if l.Task == graphs.Classification {
		shares[slices.Index(l.Classes, g.Label)] = 1
	}
	for j, target := range l.Targets {
		if !math.IsNaN(g.Target[j]) {
			values[j], shares[j] = float32((g.Target[j]-target.Mean)/target.Std), 1/float32(len(l.Targets))
		}
	}
	return values, shares
}

// truths returns the values and shares of some graphs, padded to count: twice [count, outputs].
func (l learnt) truths(data *graphs.Dataset, indices []int, count int) []*backend.Tensor {
	size := l.outputs()
	values, shares := make([]float32, count*size), make([]float32, count*size)
	for row, i := range indices {
		v, s := l.truth(data.Graphs[i])
		copy(values[row*size:], v)
		copy(shares[row*size:], s)
	}
	return []*backend.Tensor{backend.Floats(values, count, size), backend.Floats(shares, count, size)}
}

// lossesOf compares outputs with [learnt.truths]: three times [graphs, outputs] → [graphs].
func lossesOf(task graphs.Task, outputs, values, shares *Node) *Node {
	each := Abs(Sub(outputs, values))
	switch task {
	case graphs.Classification:
		each = Neg(LogSoftmax(outputs, 1))
	case graphs.MultiLabel:
		each = Sub(Softplus(outputs), Mul(values, outputs))
	}
	return ReduceSum(Mul(each, shares), 1)
}

// losses runs the network on its inputs, which [learnt.truths] follows, and
// returns each graph's loss and the ln P of its particles' draws, both [graphs].
func (n network) losses(task graphs.Task, p nn.Params, in []*Node) (losses, logP *Node) {
	beliefs := n.run(p, in)
	embedding, _ := n.readout(beliefs)
	losses = lossesOf(task, n.head(p, embedding), in[len(in)-2], in[len(in)-1])
	logP = ZerosLike(losses)
	for _, b := range beliefs {
		if b.logP != nil {
			logP = Add(logP, b.logP)
		}
	}
	return losses, logP
}

// objective has the value of the batch's mean loss L, and the gradient ∇L + γ·(L - baseline)·∇ln P.
// A graph's baseline is the mean loss of the others, which does not depend on its own draws.
func (n network) objective(task graphs.Task, gamma float64, p nn.Params, in []*Node) *Node {
	losses, logP := n.losses(task, p, in)
	present := PositiveIndicator(ReduceSum(in[len(in)-1], 1))
	baseline := Div(Sub(ReduceAllSum(losses), losses), MaxScalar(MinusOne(ReduceAllSum(present)), 1))
	advantage := StopGradient(Mul(Sub(losses, baseline), present))
	return ReduceAllMean(Add(losses, MulScalar(Mul(advantage, Sub(logP, StopGradient(logP))), gamma)))
}

// meanLoss is the mean of [lossesOf] over the known targets, from outputs that are already computed.
func (l learnt) meanLoss(data *graphs.Dataset, outputs [][]float64) float64 {
	var sum, total float64
	for i, output := range outputs {
		values, shares := l.truth(data.Graphs[i])
		logTotal := floats.LogSumExp(output)
		for j, x := range output {
			loss := math.Abs(x - float64(values[j]))
			switch l.Task {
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
