package train

import (
	"context"
	"math"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/learn"
)

const (
	beta1   = 0.9
	beta2   = 0.99
	epsilon = 1e-8
)

// The optimiser's tensors, in the order of the step's inputs and outputs.
const (
	weightsAt = iota
	meanAt
	squareAt
	averageAt
	lossSumAt // [1]: the losses of this epoch's steps, read back only when needed
	slots
)

var slotNames = [slots]string{"weights", "adam_mean", "adam_square", "average", "loss_sum"}

// optimiser keeps Adam's state and the weight average on the device.
type optimiser struct{ tensors [slots]*backend.Tensor }

func newOptimiser(arrays [slots][]float32) *optimiser {
	o := &optimiser{}
	for i, values := range arrays {
		o.tensors[i] = backend.Floats(values, len(values))
	}
	return o
}

func (o *optimiser) free()                    { backend.Free(o.tensors[:]...) }
func (o *optimiser) average() *backend.Tensor { return o.tensors[averageAt] }
func (o *optimiser) lossSum() float64         { return float64(backend.Read(o.tensors[lossSumAt])[0]) }

func (o *optimiser) resetLoss() {
	backend.Free(o.tensors[lossSumAt])
	o.tensors[lossSumAt] = backend.Floats([]float32{0}, 1)
}

// learningRate rises linearly, and then falls along a cosine to its final share.
func learningRate(c learn.Training, step, steps int) float64 {
	warmup := c.Warmup * float64(steps)
	if t := float64(step + 1); t < warmup {
		return c.LearningRate * t / warmup
	}
	done := max(0, float64(step)-warmup) / max(1, float64(steps)-warmup)
	return c.LearningRate * (c.FinalRate + (1-c.FinalRate)*(1+math.Cos(math.Pi*done))/2)
}

// step takes one step on a batch, which it frees. After an error the state is as before.
func (o *optimiser) step(ctx context.Context, device *backend.Backend, program backend.Program, c learn.Training, step, steps int, batch []*backend.Tensor) error {
	t, clip := float64(step+1), c.Clip
	if clip == 0 {
		clip = 1e30
	}
	// Changing numbers travel as a tensor, so that no setting costs a compilation.
	numbers := backend.Floats([]float32{
		float32(learningRate(c, step, steps)), float32(c.WeightDecay), float32(clip),
		float32(1 / (1 - math.Pow(beta1, t))), float32(1 / (1 - math.Pow(beta2, t))),
		float32(1 - min(c.Average, t/(t+9))), // the average forgets faster at first, so that the starting weights leave it
	}, 6)
	inputs := append([]*backend.Tensor{numbers}, batch...)
	defer backend.Free(inputs...)
	outputs, err := device.Run(ctx, program, slices.Concat(o.tensors[:], inputs)...)
	if err != nil {
		return err
	}
	o.free()
	copy(o.tensors[:], outputs)
	return nil
}

func stepProgram(task Task) backend.Program {
	return backend.Program{Key: "step " + task.Key, Build: func(in []*Node) []*Node {
		numbers := Split(in[slots], 0, 6)
		rate, decay, clip, meanScale, squareScale, forget := numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]

		p := task.Layout.Bind(in[weightsAt])
		loss := task.Loss(p, in[slots+1:])
		gradient := p.Gradient(loss)
		norm := Sqrt(ReduceAllSum(Square(gradient)))
		gradient = Mul(gradient, Div(clip, Max(clip, norm)))

		mean := Add(MulScalar(in[meanAt], beta1), MulScalar(gradient, 1-beta1))
		square := Add(MulScalar(in[squareAt], beta2), MulScalar(Square(gradient), 1-beta2))
		direction := Div(Mul(mean, meanScale), AddScalar(Sqrt(Mul(square, squareScale)), epsilon))
		weights := Sub(in[weightsAt], Mul(rate, Add(direction, Mul(decay, in[weightsAt]))))
		average := Add(in[averageAt], Mul(forget, Sub(weights, in[averageAt])))
		return []*Node{weights, mean, square, average, Add(in[lossSumAt], loss)}
	}}
}
