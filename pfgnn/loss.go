package pfgnn

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/objective"
)

// losses runs the network on its inputs, which [objective.Goal.Truths] follows, and
// returns each graph's loss and the ln P of its particles' draws, both [graphs].
func (n network) losses(task graphs.Task, p nn.Params, in []*Node) (losses, logP *Node) {
	beliefs := n.run(p, in)
	embedding, _ := n.readout(beliefs)
	losses = objective.Losses(task, n.head(p, embedding), in[len(in)-2], in[len(in)-1])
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
