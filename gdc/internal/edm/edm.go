// Package edm is the diffusion framework of Karras et al. 2022, with σ(t) = t:
// preconditioning, the noise distribution, the likelihood and the sampler.
//
// It knows nothing of graphs. Data is rows of variables, [rows, variables], of
// which only the free ones count; the others are padding and stay 0.
package edm

import (
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// The constants of the paper's appendix A.1.1.
const (
	SigmaData = 0.5
	SigmaMin  = 0.002
	SigmaMax  = 80
	rho       = 7
)

// Denoiser estimates clean data under each of K classes: x [rows, variables] at
// noise level sigma [rows] → [rows, K, variables].
type Denoiser func(x, sigma *Node) *Node

// Precondition wraps a network F, which takes the scaled input and cNoise, into the denoiser D of Eq. 11.
func Precondition(network func(x, cNoise *Node) *Node) Denoiser {
	return func(x, sigma *Node) *Node {
		cNoise := DivScalar(Log(sigma), 4)
		sigma = InsertAxes(sigma, -1)
		// The appendix has σ² for the numerator of cIn, which is a misprint.
		cIn := Reciprocal(Sqrt(AddScalar(Square(sigma), SigmaData*SigmaData)))
		cSkip := MulScalar(Square(cIn), SigmaData*SigmaData)
		cOut := MulScalar(Mul(sigma, cIn), SigmaData)
		return Add(InsertAxes(Mul(cSkip, x), 1), Mul(InsertAxes(cOut, 1), network(Mul(cIn, x), cNoise)))
	}
}

// Errors returns the terms of Eq. 12, λ(σ)·(D - x)², each times its variable's weight: [rows, K, variables].
// x, the unit noise and weight are [rows, variables]; sigma is [rows].
func Errors(d Denoiser, x, noise, sigma, weight *Node) *Node {
	denoised := d(Add(x, Mul(InsertAxes(sigma, -1), noise)), sigma)
	lambda := AddScalar(Reciprocal(Square(sigma)), 1/(SigmaData*SigmaData)) // 1/cOut²
	weight = Mul(weight, InsertAxes(lambda, -1))
	return Mul(InsertAxes(weight, 1), Square(Sub(denoised, InsertAxes(x, 1))))
}

// Lambda is the weight λ(σ) = 1/cOut² that [Errors] applies.
func Lambda(sigma float64) float64 { return 1/(sigma*sigma) + 1/(SigmaData*SigmaData) }

// Sigma returns the quantile u of the noise levels, where ln σ ~ N(mean, std²).
func Sigma(mean, std, u float64) float64 {
	return max(SigmaMin, min(SigmaMax, math.Exp(mean+std*math.Sqrt2*math.Erfinv(2*u-1))))
}
