package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/learn"
)

// A run has a fixed length, or goes on until validation stops improving. Such an open run keeps
// its learning rate after the warm-up, and relies on the weight average to smooth its last steps.
const (
	openWarmup      = 1000 // the steps of which Warmup is a share
	validationSteps = 50   // the fewest between two validations
	openPatience    = 10   // validations
)

// schedule is when a run validates and ends, and how fast it learns.
type schedule struct {
	learn.Training
	stepsAnEpoch int
	epochs       int // unless it stops early
}

func isOpen(c learn.Training) bool { return c.Epochs == 0 && c.Steps == 0 && c.MaxSteps > 0 }

func newSchedule(c learn.Training, stepsAnEpoch int) schedule {
	epochsFor := func(steps int) int { return (steps + stepsAnEpoch - 1) / stepsAnEpoch }
	s := schedule{c, stepsAnEpoch, cmp.Or(c.Epochs, max(10, epochsFor(cmp.Or(c.Steps, c.MaxSteps))))}
	if isOpen(c) {
		s.Every, s.Patience = cmp.Or(c.Every, epochsFor(validationSteps)), cmp.Or(c.Patience, openPatience)
	}
	s.Every = cmp.Or(s.Every, max(1, (s.epochs+15)/30))
	return s
}

// LikelyEpochs estimates the length of a run on so many graphs.
func LikelyEpochs(c learn.Training, graphs int) int {
	s := newSchedule(c, max(1, (graphs+c.Batch-1)/c.Batch))
	if isOpen(c) {
		return min(s.epochs, 2*s.Patience*s.Every)
	}
	return s.epochs
}

// Idle returns the settings of the loop that the others leave without effect.
func Idle(c learn.Training) settings.Idle {
	idle := settings.Idle{}
	idle.When(c.Epochs > 0, "with epochs", "steps", "max_steps")
	idle.When(c.Steps > 0, "with steps", "max_steps")
	idle.When(isOpen(c), "without epochs or steps", "final_rate")
	return idle
}

func (s schedule) steps() int { return s.epochs * s.stepsAnEpoch }

func (s schedule) warmupSteps() float64 {
	if isOpen(s.Training) {
		return s.Warmup * openWarmup
	}
	return s.Warmup * float64(s.steps())
}

// learningRate rises linearly. In a run of fixed length it then falls along a cosine to its final share.
func (s schedule) learningRate(step int) float64 {
	steps, warmup := float64(s.steps()), s.warmupSteps()
	if isOpen(s.Training) {
		steps = math.Inf(1)
	}
	if t := float64(step + 1); t < warmup {
		return s.LearningRate * t / warmup
	}
	done := max(0, float64(step)-warmup) / max(1, steps-warmup)
	return s.LearningRate * (s.FinalRate + (1-s.FinalRate)*(1+math.Cos(math.Pi*done))/2)
}

func (s schedule) validationIsDue(step int, curve []learn.Point) bool {
	epoch := step / s.stepsAnEpoch
	return step > 0 && step%s.stepsAnEpoch == 0 && (epoch%s.Every == 0 || epoch == s.epochs) &&
		(len(curve) == 0 || curve[len(curve)-1].Epoch < epoch)
}

// hasConverged reports whether a run may stop early. An open one that has improved for long waits
// longer: until the last third of its validations has brought nothing.
func (s schedule) hasConverged(curve []learn.Point) bool {
	if len(curve) == 0 {
		return false
	}
	best, patience := slices.Index(curve, learn.Selected(curve)), s.Patience
	if isOpen(s.Training) {
		best = lastGain(curve)
		patience = max(patience, best/2)
	}
	return curve[len(curve)-1].ValidLoss < s.Enough || patience > 0 && len(curve)-1-best >= patience
}

// lastGain returns the position of the best validation, or of the first whose loss is as good but for rounding.
func lastGain(curve []learn.Point) int {
	const rounding = 1e-6 // as a share of the loss
	best := learn.Selected(curve)
	return slices.IndexFunc(curve, func(p learn.Point) bool {
		return p == best || !best.Kept && p.ValidLoss <= best.ValidLoss*(1+rounding)
	})
}

// ending says why a run has ended.
func (s schedule) ending(curve []learn.Point) string {
	switch {
	case curve[len(curve)-1].ValidLoss < s.Enough:
		return fmt.Sprintf("the validation loss fell below enough=%v", s.Enough)
	case s.hasConverged(curve):
		return "validation stopped improving"
	case isOpen(s.Training):
		return fmt.Sprintf("it reached max_steps=%d", s.MaxSteps)
	}
	return fmt.Sprintf("it ran all of its %d epochs", s.epochs)
}

// wasCutShort reports whether an open run that has reached its cap was still gaining. A loss that only creeps towards its limit is not.
func (s schedule) wasCutShort(curve []learn.Point) bool {
	const leastGain = 0.001 // of the loss, in the last third of the validations
	if !isOpen(s.Training) || s.hasConverged(curve) {
		return false
	}
	earlier, best := curve[:len(curve)*2/3], learn.Selected(curve)
	return len(earlier) == 0 || best.Kept || best.ValidLoss < (1-leastGain)*learn.Selected(earlier).ValidLoss
}
