package edm

import "math"

// The stochastic sampler's constants, from the paper's appendix A.1.1.
const (
	sChurn = 40
	sMin   = 0.05
	sMax   = 50
	sNoise = 1.003
)

// level returns t_i of n noise levels, and 0 for i = n. The appendix omits the power ρ.
func level(i, n int) float64 {
	if i == n {
		return 0
	}
	high, low := math.Pow(SigmaMax, 1.0/rho), math.Pow(SigmaMin, 1.0/rho)
	return math.Pow(high+float64(i)/float64(n-1)*(low-high), rho)
}

// Sample is Algorithm 2 of Karras et al.: Heun's method with churn, over so many noise levels.
// noise returns fresh unit normals on the free variables and 0 elsewhere. done is called after each level.
func Sample(denoise func(x []float32, t float64) ([]float32, error), noise func() []float32, levels int, done func()) ([]float32, error) {
	first := noise()
	x, next, slope := make([]float32, len(first)), make([]float32, len(first)), make([]float32, len(first))
	for j, z := range first {
		x[j] = SigmaMax * z
	}
	for i := range levels {
		t, tNext := level(i, levels), level(i+1, levels)
		if t >= sMin && t <= sMax { // the appendix has these cases wrong
			raised := t * (1 + min(sChurn/float64(levels), math.Sqrt2-1))
			std := float32(sNoise * math.Sqrt(raised*raised-t*t))
			for j, z := range noise() {
				x[j] += std * z
			}
			t = raised
		}
		denoised, err := denoise(x, t)
		if err != nil {
			return nil, err
		}
		h := float32(tNext - t)
		for j := range x {
			slope[j] = (x[j] - denoised[j]) / float32(t)
			next[j] = x[j] + h*slope[j]
		}
		if tNext > 0 {
			if denoised, err = denoise(next, tNext); err != nil {
				return nil, err
			}
			for j := range x {
				next[j] = x[j] + h*(slope[j]+(next[j]-denoised[j])/float32(tNext))/2
			}
		}
		x, next = next, x
		done()
	}
	return x, nil
}
