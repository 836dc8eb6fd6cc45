package edm

import "math"

// A denoiser of data that is +1 or -1 decides everything between these noise levels.
const (
	ancestralHigh = 2.5
	ancestralLow  = 0.25
)

// keptNoise is how much of one level's noise the next one keeps, as a correlation. Plain ancestral sampling
// keeps the ratio of the two levels, which is near 1. Keeping less gives the network many chances to mend a mistake.
const keptNoise = 0.75

// Ancestral samples over so many noise levels, which fall evenly in ln σ, and returns the denoised rows of the last.
// It denoises at each level, and then adds the next one's noise.
// Its arguments are as for [Sample].
func Ancestral(denoise func(x []float32, t float64) ([]float32, error), noise func() []float32, levels int, done func()) ([]float32, error) {
	x := make([]float32, len(noise()))
	t, kept := ancestralHigh, 0.0 // the first denoising sees no noise, and gives the data's mean
	ratio := math.Pow(ancestralLow/ancestralHigh, 1/float64(max(1, levels-2)))
	for i := range levels {
		denoised, err := denoise(x, t)
		if err != nil {
			return nil, err
		}
		done()
		if i == levels-1 {
			return denoised, nil
		}
		next := ancestralHigh * math.Pow(ratio, float64(i))
		old, fresh := float32(kept*next/t), float32(next*math.Sqrt(1-kept*kept))
		for j, z := range noise() {
			x[j] = denoised[j] + old*(x[j]-denoised[j]) + fresh*z
		}
		t, kept = next, min(ratio, keptNoise)
	}
	return x, nil
}
