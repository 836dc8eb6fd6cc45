// Package train is the one training loop: Adam with warm-up and cosine decay,
// norm clipping, a weight average, validation, checkpoints and exact resuming.
//
// All randomness comes from (seed, epoch) and (seed, step), so a checkpoint
// needs no random state and no position beyond its step.
package train

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/learn"
)

// Task is what a model gives the loop.
type Task struct {
	Key    string // identifies the computation that Loss builds, so that equal tasks share executables
	Layout nn.Layout
	Start  []float32 // the weights to begin with

	// Plan divides the training graphs into one epoch's batches. Every epoch must have equally many.
	Plan func(r *rand.Rand) [][]int
	// Inputs prepares one batch. The loop frees the tensors. It runs on a goroutine of its own, one call at a time.
	Inputs func(batch []int, r *rand.Rand) []*backend.Tensor
	// Loss builds the scalar to minimise.
	Loss func(p nn.Params, inputs []*graph.Node) *graph.Node
	// Validate returns the loss that selects the checkpoint, and a score to show. It must depend on the weights alone.
	Validate func(ctx context.Context, weights *backend.Tensor) (loss, score float64, err error)
}

// Result is the weights that did best on validation, and the curve that shows it.
type Result struct {
	Weights []float32
	Curve   []learn.Point
}

// Check reports the first setting that is out of range.
func Check(c learn.Training) error {
	return cmp.Or(
		settings.Between("epochs", c.Epochs, 0, 1_000_000),
		settings.Between("steps", c.Steps, 0, 1_000_000_000),
		settings.Between("batch", c.Batch, 1, 65536),
		settings.Between("learning_rate", c.LearningRate, 1e-12, 1e6),
		settings.Between("warmup", c.Warmup, 0, 1),
		settings.Between("final_rate", c.FinalRate, 0, 1),
		settings.Between("weight_decay", c.WeightDecay, 0, 100),
		settings.Between("clip", c.Clip, 0, 1e9),
		settings.Between("average", c.Average, 0, 0.999999),
		settings.Between("every", c.Every, 0, 1_000_000),
		settings.Between("patience", c.Patience, 0, 1_000_000),
		settings.Between("enough", c.Enough, 0, 1e9),
	)
}

// checkpointPause returns the time from one checkpoint, which took so long, to the next. Large ones are written more rarely.
var checkpointPause = func(took time.Duration) time.Duration { return max(3*time.Second, 20*took) }

type loop struct {
	Task
	config     learn.Training
	options    learn.Options
	device     *backend.Backend
	checkpoint string // "" for none

	stepsAnEpoch, epochs, every int
	state
	optimiser *optimiser
}

// Run trains. If checkpoint is not "", it resumes from that file, and writes it before the
// first step, every few seconds, at the end, and when ctx is cancelled or a notebook is interrupted.
func Run(ctx context.Context, device *backend.Backend, task Task, config learn.Training, checkpoint string, options learn.Options) (Result, error) {
	l := &loop{Task: task, config: config, options: options, device: device, checkpoint: checkpoint}
	l.stepsAnEpoch = len(l.plan(0))
	if l.epochs = config.Epochs; l.epochs == 0 {
		l.epochs = max(10, (config.Steps+l.stepsAnEpoch-1)/l.stepsAnEpoch)
	}
	if l.every = config.Every; l.every == 0 {
		l.every = max(1, (l.epochs+15)/30)
	}
	if err := l.resume(); err != nil {
		return Result{}, err
	}
	defer l.optimiser.free()

	work, release := l.catchInterrupt(ctx)
	defer release()
	err := l.run(work)
	switch {
	case err != nil && work.Err() != nil:
		err = cmp.Or(l.save(), ctx.Err(), l.interrupted())
	case err == nil && checkpoint != "":
		err = l.save() // a model may have more to do before it is saved itself
	}
	if err != nil {
		return Result{}, err
	}
	options.Progress(learn.Progress{Stage: "training", Done: l.Step, Total: l.Step, Curve: l.Curve})
	return Result{l.best, l.Curve}, nil
}

func (l *loop) plan(epoch int) [][]int {
	return l.Plan(rng.New(l.options.Seed, "epoch", uint64(epoch)))
}

func (l *loop) run(ctx context.Context) error {
	steps := l.epochs * l.stepsAnEpoch
	batches, stop := l.prefetch(ctx, steps)
	defer stop()
	program := stepProgram(l.Task)
	var nextSave time.Time // the first is due at once, so that a full disk shows before any work
	for {
		// Validation comes first, so that a run interrupted during one repeats it.
		if l.validationIsDue() {
			if err := l.validate(ctx); err != nil {
				return err
			}
		}
		if l.Step >= steps || l.hasConverged() {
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
			l.optimiser.resetLoss()
		}
		if err := l.optimiser.step(ctx, l.device, program, l.config, l.Step, steps, <-batches); err != nil {
			return err
		}
		l.Step++
	}
}

// prefetch prepares each batch while the one before it is on the device.
func (l *loop) prefetch(ctx context.Context, steps int) (batches <-chan []*backend.Tensor, stop func()) {
	ready, stopped, first := make(chan []*backend.Tensor), make(chan struct{}), l.Step
	go func() {
		defer close(ready)
		var plan [][]int
		for step := first; step < steps; step++ {
			start := time.Now()
			if step%l.stepsAnEpoch == 0 || plan == nil {
				plan = l.plan(step / l.stepsAnEpoch)
			}
			inputs := l.Inputs(plan[step%l.stepsAnEpoch], rng.New(l.options.Seed, "step", uint64(step)))
			l.device.Place(inputs...)
			addInputTime(ctx, start)
			select {
			case ready <- inputs:
			case <-stopped:
				backend.Free(inputs...)
				return
			}
		}
	}()
	return ready, func() {
		close(stopped)
		for inputs := range ready {
			backend.Free(inputs...)
		}
	}
}

func (l *loop) validationIsDue() bool {
	epoch := l.Step / l.stepsAnEpoch
	return l.Step > 0 && l.Step%l.stepsAnEpoch == 0 && (epoch%l.every == 0 || epoch == l.epochs) &&
		(len(l.Curve) == 0 || l.Curve[len(l.Curve)-1].Epoch < epoch)
}

func (l *loop) validate(ctx context.Context) error {
	point := learn.Point{Epoch: l.Step / l.stepsAnEpoch, TrainLoss: l.optimiser.lossSum() / float64(l.stepsAnEpoch)}
	var err error
	if point.ValidLoss, point.ValidScore, err = l.Validate(ctx, l.optimiser.average()); err != nil {
		return err
	}
	if sum := point.TrainLoss + point.ValidLoss; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return l.diverged()
	}
	l.Curve = append(l.Curve, point)
	if l.sinceBest() == 0 {
		l.best = backend.Read(l.optimiser.average())
	}
	return nil
}

// sinceBest counts the validations after the first one with the lowest loss.
func (l *loop) sinceBest() int {
	return len(l.Curve) - 1 - slices.Index(l.Curve, learn.Selected(l.Curve))
}

func (l *loop) hasConverged() bool {
	return len(l.Curve) > 0 && (l.Curve[len(l.Curve)-1].ValidLoss < l.config.Enough ||
		l.config.Patience > 0 && l.sinceBest() >= l.config.Patience)
}

func (l *loop) diverged() error {
	err := fmt.Errorf("the loss or the weights became NaN or infinite by step %d: try a lower learning_rate", l.Step)
	if l.saved {
		err = fmt.Errorf("%w; the last good checkpoint is kept in %s", err, l.checkpoint)
	}
	return err
}
