package pfgnn

import (
	"fmt"
	"math"
)

// ParticlesFor returns the slides' bound K = ⌈8M²·ln(4D/δ)/ε²⌉. Let each path give a vector of D
// dimensions with entries from -M to M. With so many independent paths for each of two graphs, the
// largest entry of the difference of their means is within ε of its value over all paths, with
// probability at least 1-δ. It follows from Hoeffding's inequality, and so is far from tight.
func ParticlesFor(epsilon, delta, m float64, dimensions int) (int, error) {
	if !(epsilon > 0 && delta > 0 && delta < 1 && m > 0 && dimensions > 0) {
		return 0, fmt.Errorf("the bound needs ε, M and D above 0 and δ between 0 and 1, not ε = %v, δ = %v, M = %v and D = %d", epsilon, delta, m, dimensions)
	}
	k := math.Ceil(8 * (m / epsilon) * (m / epsilon) * math.Log(4*float64(dimensions)/delta))
	if !(k < math.MaxInt) {
		return 0, fmt.Errorf("the bound of %.3g particles is %w", k, ErrTooLarge)
	}
	return max(1, int(k)), nil
}
