package auto

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/settings"
)

// pull returns how strongly a member's weight is held down, in units of the members' mean loss on one graph.
// Where the validation graphs say little, the weights are in inverse proportion to it.
// On the development sets, free weights did worse than equal ones. A class tells less about the members than a number does.
func pull(member string, task graphs.Task) float64 {
	switch name, _ := settings.Model(member); {
	case task == graphs.Regression:
		return 8
	case name == "forest": // for classes, it is the best member most often
		return 40
	}
	return 80
}

const (
	clearly    = 2    // standard errors
	leastShare = 0.05 // of the largest weight; a member with less is not worth its time in prediction
)

// chooseWeights returns the members' weights, given their errors on so many graphs, and their pulls.
// A member gets 0 if it is clearly worse than the best one, and the best blend of all has no use for it.
func chooseWeights(errors [][]float64, count int, pulls []float64) []float64 {
	losses, totals := make([][]float64, len(errors)), make([]float64, len(errors)) // of each graph, and of all
	for m := range errors {
		for ofGraph := range slices.Chunk(errors[m], len(errors[m])/count) {
			losses[m] = append(losses[m], floats.Dot(ofGraph, ofGraph))
		}
		totals[m] = floats.Sum(losses[m])
	}
	best, free := floats.MinIdx(totals), leastSquares(errors, make([]float64, len(errors)))
	var (
		kept       []int
		keptErrors [][]float64
		penalties  []float64
		keptLoss   float64
	)
	for m := range errors {
		excess, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, count), losses[m], losses[best]), nil)
		if isWorse := excess > clearly*deviation/math.Sqrt(float64(count)); !isWorse || free[m] > 0 {
			kept = append(kept, m)
			keptLoss += totals[m]
			keptErrors = append(keptErrors, errors[m])
			penalties = append(penalties, pulls[m])
		}
	}
	floats.Scale(keptLoss/float64(count*len(kept)), penalties)
	weights := make([]float64, len(errors))
	for k, weight := range leastSquares(keptErrors, penalties) {
		weights[kept[k]] = weight
	}
	return weights
}

// leastSquares returns the weights, each at least 0 and together 1, that minimise
// the sum of squares of the blended errors, plus each weight's square times its penalty.
func leastSquares(errors [][]float64, penalties []float64) []float64 {
	members := len(errors)
	products := make([][]float64, members)
	for a := range products {
		for b := range errors {
			products[a] = append(products[a], floats.Dot(errors[a], errors[b]))
		}
		products[a][a] += penalties[a]
	}

	// Each step moves the best amount of weight between two members. The loss is convex, so this ends at its minimum.
	const sweeps = 200
	weights := slices.Repeat([]float64{1 / float64(members)}, members)
	for range sweeps {
		for a := range members {
			for b := range a {
				if curvature := products[a][a] + products[b][b] - 2*products[a][b]; curvature > 0 {
					step := (floats.Dot(products[b], weights) - floats.Dot(products[a], weights)) / curvature
					step = max(-weights[a], min(weights[b], step))
					weights[a] += step
					weights[b] -= step
				}
			}
		}
	}

	least := leastShare * slices.Max(weights)
	for a, weight := range weights {
		if weight < least {
			weights[a] = 0
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return weights
}
