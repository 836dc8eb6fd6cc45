package edm

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"
)

// Probe returns D(x) as [rows, variables], and Hutchinson's estimate of the trace of ∂D/∂x as [rows].
// d must have K = 1. probe is ±1 at random on the free variables and 0 elsewhere, so only those count.
func Probe(d Denoiser, x, sigma, probe *Node) (denoised, trace *Node) {
	denoised = Squeeze(d(x, sigma), 1)
	pulled := Gradient(ReduceAllSum(Mul(denoised, probe)), x)[0] // rows are independent, so one gradient serves all
	return denoised, ReduceSum(Mul(pulled, probe), -1)
}

// Field evaluates [Probe] at noise level t, with the same probes on every call.
type Field func(x []float32, t float64) (denoised, trace []float32, err error)

// LogLikelihood returns the log density of each row of x, in nats, by Eq. 20: it
// follows the probability-flow ODE from SigmaMin to end, and adds the divergence
// to the log density of N(0, end²) there. free counts each row's free variables.
//
// The ODE, dx/dt = (x - D)/t, is stiff in that form. It is solved for y = x/s, with
// s = √(σd² + t²), against u = ln t, where it reads dy/du = (cSkip·x - D)/s and
// only the network's own part is left. The steps are classical Runge-Kutta, even in u.
func LogLikelihood(field Field, x []float32, free []int, end float64, steps int) ([]float64, error) {
	rows := len(free)
	scale := func(t float64) float64 { return math.Hypot(SigmaData, t) }
	state := make([]float64, len(x)+rows) // y, and then each row's integral of the divergence of dy/du
	for i, v := range x {
		state[i] = float64(v) / scale(SigmaMin)
	}

	point := make([]float32, len(x))
	slope := func(out, state []float64, u float64) error {
		t := math.Exp(u)
		s := scale(t)
		for i := range point {
			point[i] = float32(s * state[i])
		}
		denoised, trace, err := field(point, t)
		if err != nil {
			return err
		}
		cSkip := SigmaData * SigmaData / (s * s)
		for i, v := range point {
			out[i] = (cSkip*float64(v) - float64(denoised[i])) / s
		}
		for row, n := range free {
			out[len(x)+row] = cSkip*float64(n) - float64(trace[row])
		}
		return nil
	}

	h := math.Log(end/SigmaMin) / float64(steps)
	k, trial := make([]float64, len(state)), make([]float64, len(state))
	for step := range steps {
		from := slices.Clone(state)
		for stage, at := range [4]float64{0, 0.5, 0.5, 1} {
			floats.AddScaledTo(trial, from, at*h, k)
			if err := slope(k, trial, math.Log(SigmaMin)+(float64(step)+at)*h); err != nil {
				return nil, err
			}
			floats.AddScaled(state, h*[4]float64{1, 2, 2, 1}[stage]/6, k)
		}
	}

	logs, width := make([]float64, rows), len(x)/rows
	for row, n := range free {
		y := state[row*width:][:width]
		logNormal := -floats.Dot(y, y)*math.Pow(scale(end)/end, 2)/2 - float64(n)*math.Log(math.Sqrt(2*math.Pi)*end)
		logs[row] = logNormal + state[len(x)+row] + float64(n)*math.Log(scale(end)/scale(SigmaMin))
	}
	return logs, nil
}
