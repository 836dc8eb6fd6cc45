package gdc

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// classesNeeded returns under how many classes a training graph must be denoised.
func (o Objective) classesNeeded(classes int) int {
	if o == Den {
		return 1
	}
	return classes
}

// errorScale is what the mean errors are multiplied by before they enter the objective, or a softmax.
//
// Where true errors differ by less than a logit, the L_CLF in L_SUM pays the network to exaggerate
// the difference, which bends its samples away from the data. Sharper logits leave it less to gain.
func (c Config) errorScale() float64 {
	if c.Objective == Clf {
		return 1 // the network sets the errors' scale itself
	}
	return c.Sharpness
}

// loss builds the objective. errors is L_DEN, Eq. 15, as [graphs·draws, K].
// truth is [graphs, K]: a graph's share of the batch at its class, and 0 elsewhere.
func (o Objective) loss(errors, truth *Node) *Node {
	errors = ReduceMean(Reshape(errors, nn.Dims(truth)[0], -1, nn.Channels(truth)), 1)
	den := ReduceAllSum(Mul(truth, errors))
	if o == Den {
		return den
	}
	clf := Neg(ReduceAllSum(Mul(truth, LogSoftmax(Neg(errors))))) // Eq. 16, which omits the minus: an error is a negated logit
	if o == Clf {
		return clf
	}
	return Add(den, clf) // Eq. 17
}
