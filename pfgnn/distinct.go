package pfgnn

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/graphnb/graphnb/internal/nn"
)

// withoutReplacement keeps K of all the particles' children, by priority sampling: those with the
// largest ln weight + Gumbel noise. Dividing each weight by the chance of being kept makes sums unbiased,
// and their gradients too, so the policy needs no score function. gumbel is [graphs, T, K, nodes].
func withoutReplacement(gumbel *Node) chooser {
	k := nn.Dims(gumbel)[2]
	return func(t int, logWeights, logPolicy *Node) move {
		d := nn.Dims(logPolicy)
		children := Reshape(Add(InsertAxes(LogSoftmax(logWeights, 1), -1), logPolicy), d[0], -1)
		kept := Iota(gumbel.Graph(), shapes.Make(dtypes.Int32, nn.Dims(children)...), 1)
		if nn.Channels(children) > k {
			noise := Reshape(SliceAxis(atStep(gumbel, t), 1, AxisRange(0, d[1])), d[0], -1)
			priorities, order := TopK(StopGradient(Add(children, noise)), k+1, 1)
			kept = StopGradient(SliceAxis(order, 1, AxisRange(0, k)))
			children = take(children, kept)
			lead := ClipScalar(Sub(children, SliceAxis(priorities, 1, AxisElem(k))), -30, 10) // over the first one left out
			children = Sub(children, StopGradient(Log(Neg(Expm1(Neg(Exp(lead)))))))
		}
		parents := DivScalar(kept, d[2])
		return move{parents: parents, nodes: Sub(kept, MulScalar(parents, d[2])), logWeights: children}
	}
}
