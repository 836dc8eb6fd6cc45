// Package train is the one training loop: Adam with warm-up and cosine decay,
// norm clipping, a weight average, validation, checkpoints and exact resuming.
//
// All randomness comes from (seed, epoch) and (seed, step), so a checkpoint
// needs no random state and no position beyond its step.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/learn"
)

// Task is what a model gives the loop. In is the struct of nodes that its loss takes; see [backend.Call].
type Task[In any] struct {
	Key   string     // identifies the computation, so that equal tasks share executables
	Start nn.Network // the weights to begin with

	// Plan divides the training graphs into one epoch's batches. Every epoch must have equally many.
	Plan func(r *rand.Rand) [][]int
	// Inputs prepares a step's batch, as the counterpart of In with tensors, which the loop frees.
	// It runs on a goroutine of its own, one call at a time.
	Inputs func(step Step) any
	// Loss builds the scalar to minimise.
	Loss func(p nn.Params, in In) *graph.Node
	// Trainable chooses the arrays of weights that training may change. nil chooses all.
	Trainable func(name string) bool

	// Validate returns a loss and the task's metric. It must depend on the weights alone.
	Validate func(ctx context.Context, s nn.Session) (loss, score float64, err error)
	Select   Selection
	// AfterWarmup puts off the first validation until the learning rate has reached its peak.
	AfterWarmup bool
}

// Step is one step of training.
type Step struct {
	Number, Total int   // Number counts from 0
	Batch         []int // one of the plan's
	Rand          *rand.Rand
}

// Selection is what makes a validation the best one.
type Selection int

const (
	LowestLoss Selection = iota
	HighestScore
	LowestScore
	Latest
)

// improves reports whether a point is better than the best one so far.
func (s Selection) improves(point, best learn.Point) bool {
	return s == Latest ||
		s == LowestLoss && point.ValidLoss < best.ValidLoss ||
		s == HighestScore && point.ValidScore > best.ValidScore ||
		s == LowestScore && point.ValidScore < best.ValidScore
}

// checkpointPause returns the time from one checkpoint, which took so long, to the next. Large ones are written more rarely.
var checkpointPause = func(took time.Duration) time.Duration { return max(3*time.Second, 20*took) }

type loop[In any] struct {
	Task[In]
	schedule
	options    learn.Options
	device     *backend.Backend
	checkpoint string // "" for none

	state
	optimiser optimiser[*backend.Tensor]
}

// Run trains, and returns the weights that did best on validation, with the curve that shows it.
// If checkpoint is not "", it resumes from that file, and writes it before the
// first step, every few seconds, at the end, and when ctx is cancelled or a notebook is interrupted.
func Run[In any](ctx context.Context, task Task[In], config learn.Training, checkpoint string, options learn.Options) ([]float32, []learn.Point, error) {
	device, err := backend.Open(ctx, options.Warn)
	if err != nil {
		return nil, nil, err
	}
	l := &loop[In]{Task: task, options: options, device: device, checkpoint: checkpoint}
	l.schedule = newSchedule(config, len(l.plan(0)))
	if err := l.resume(); err != nil {
		return nil, nil, err
	}
	defer func() { backend.FreeAll(l.optimiser) }()

	work, release := l.catchInterrupt(ctx)
	defer release()
	err = l.run(work)
	switch {
	case err != nil && work.Err() != nil:
		err = cmp.Or(l.save(), ctx.Err(), l.interrupted())
	case err == nil && checkpoint != "":
		err = l.save() // a model may have more to do before it is saved itself
	}
	if err != nil {
		return nil, nil, err
	}
	if l.wasCutShort(l.Curve) {
		options.Warn(fmt.Sprintf("training reached max_steps=%d before validation had stopped improving: a higher limit may give a better model", config.MaxSteps))
	}
	options.Progress(learn.Progress{Stage: "training", Done: l.Step, Total: l.Step, Curve: l.Curve, Ended: l.ending(l.Curve)})
	return l.best, l.Curve, nil
}

func (l *loop[In]) plan(epoch int) [][]int {
	return l.Plan(rng.New(l.options.Seed, "epoch", uint64(epoch)))
}

func (l *loop[In]) run(ctx context.Context) error {
	steps := l.steps()
	batches, stop := l.prefetch(steps)
	defer stop()
	var nextSave time.Time // the first is due at once, so that a full disk shows before any work
	for {
		// Validation comes first, so that a run interrupted during one repeats it.
		if l.validationIsDue(l.Step, l.Curve) && (!l.AfterWarmup || float64(l.Step) >= min(l.warmupSteps(), float64(steps))) {
			if err := l.validate(ctx); err != nil {
				return err
			}
		}
		if l.Step >= steps || l.hasConverged(l.Curve) {
			return nil
		}
		if start := time.Now(); start.After(nextSave) {
			if err := l.save(); err != nil {
				return err
			}
			nextSave = time.Now().Add(checkpointPause(time.Since(start)))
		}
		l.options.Progress(learn.Progress{Stage: "training", Done: l.Step, Total: steps, Curve: l.Curve})
		if l.Step%l.stepsAnEpoch == 0 {
			backend.Free(l.optimiser.LossSum)
			l.optimiser.LossSum = backend.Floats([]float32{0}, 1)
		}
		if err := l.step(ctx, <-batches); err != nil {
			return err
		}
		l.Step++
	}
}

var inputTime atomic.Int64

// InputTime returns what this process has spent on preparing batches and copying them to the device.
func InputTime() time.Duration { return time.Duration(inputTime.Load()) }

// prefetch prepares each batch while the one before it is on the device.
func (l *loop[In]) prefetch(steps int) (batches <-chan any, stop func()) {
	ready, stopped, first := make(chan any), make(chan struct{}), l.Step
	go func() {
		defer close(ready)
		var plan [][]int
		for step := first; step < steps; step++ {
			start := time.Now()
			if step%l.stepsAnEpoch == 0 || plan == nil {
				plan = l.plan(step / l.stepsAnEpoch)
			}
			inputs := l.Inputs(Step{step, steps, plan[step%l.stepsAnEpoch], rng.New(l.options.Seed, "step", uint64(step))})
			l.device.Place(backend.Leaves[*backend.Tensor](inputs)...)
			inputTime.Add(int64(time.Since(start)))
			select {
			case ready <- inputs:
			case <-stopped:
				backend.FreeAll(inputs)
				return
			}
		}
	}()
	return ready, func() {
		close(stopped)
		for inputs := range ready {
			backend.FreeAll(inputs)
		}
	}
}

func (l *loop[In]) validate(ctx context.Context) error {
	point := learn.Point{Epoch: l.Step / l.stepsAnEpoch, TrainLoss: float64(backend.Read(l.optimiser.LossSum)[0]) / float64(l.stepsAnEpoch)}
	var err error
	point.ValidLoss, point.ValidScore, err = l.Validate(ctx, nn.Session{Device: l.device, Layout: l.Start.Layout, Weights: l.optimiser.Average})
	if errors.Is(err, nn.ErrNotFinite) || err == nil && !archive.Finite([]float64{point.TrainLoss, point.ValidLoss}) {
		return l.diverged()
	} else if err != nil {
		return err
	}
	if len(l.Curve) == 0 || l.Select.improves(point, learn.Selected(l.Curve)) {
		l.best = backend.Read(l.optimiser.Average)
		point.Kept = l.Select != LowestLoss
		l.Curve = slices.Clone(l.Curve) // earlier reports of progress hold the old one
		for i := range l.Curve {
			l.Curve[i].Kept = false
		}
	}
	l.Curve = append(l.Curve, point)
	return nil
}

func (l *loop[In]) diverged() error {
	err := fmt.Errorf("the loss or the weights became NaN or infinite by step %d: try a lower learning_rate", l.Step)
	if l.saved {
		err = fmt.Errorf("%w; the last good checkpoint is kept in %s", err, l.checkpoint)
	}
	return err
}
