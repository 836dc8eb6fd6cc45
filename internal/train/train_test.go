package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/learn"
)

// toy pulls one weight towards noisy targets around 3, in four steps an epoch.
func toy() (Task[*Node], learn.Training) {
	layout, _ := nn.Declare(func(_ *Graph, p nn.Params) { p.Get("w", nn.Init{}, 1) })
	return Task[*Node]{
		Key: "toy", Start: nn.Network{Layout: layout, Weights: []float32{1}},
		Plan: func(r *rand.Rand) [][]int { return Batches(make([]int, 4), func(int) int { return 1 }, r) },
		Inputs: func(step Step) any {
			return backend.Floats([]float32{1 + float32(step.Batch[0]) + step.Rand.Float32()}, 1)
		},
		Loss: func(p nn.Params, in *Node) *Node { return ReduceAllSum(Square(Sub(p.Get("w", nn.Init{}, 1), in))) },
		Validate: func(_ context.Context, s nn.Session) (float64, float64, error) {
			w := float64(backend.Read(s.Weights)[0])
			return math.Abs(w - 2), w, nil // best on the way, not at the end
		},
	}, learn.Training{Epochs: 10, Batch: 1, LearningRate: 0.1, Warmup: 0.1, FinalRate: 0.5, WeightDecay: 0.01, Clip: 2, Average: 0.6}
}

// The expected curve comes from AdamW written out for one number.
func TestMatchesAdamByHandAndKeepsTheBest(t *testing.T) {
	task, c := toy()
	result, err := run(t.Context(), task, c, "", learn.Resolve())
	if err != nil || len(result.Curve) != 10 {
		t.Fatal(result, err)
	}
	w, m, v, average, losses := 1.0, 0.0, 0.0, 1.0, 0.0
	for step := range 40 {
		batch := task.Plan(rng.New(0, "epoch", uint64(step/4)))[step%4]
		target := float64(backend.Take(task.Inputs(Step{Batch: batch, Rand: rng.New(0, "step", uint64(step))}).(*backend.Tensor))[0])
		n, g := float64(step+1), max(-2, min(2, 2*(w-target)))
		rate := 0.1 * min(n/4, 0.5+0.25*(1+math.Cos(math.Pi*max(0, n-5)/36)))
		m, v, losses = 0.9*m+0.1*g, 0.99*v+0.01*g*g, losses+(w-target)*(w-target)
		w -= rate * (m/(1-math.Pow(0.9, n))/math.Sqrt(v/(1-math.Pow(0.99, n))) + 0.01*w)
		average += (1 - min(0.6, n/(n+9))) * (w - average)
		if step%4 == 3 {
			if p := result.Curve[step/4]; math.Abs(p.ValidScore-average) > 1e-4 || math.Abs(p.TrainLoss-losses/4) > 1e-4 {
				t.Errorf("%+v, want the average %v and the loss %v", p, average, losses/4)
			}
			losses = 0
		}
	}
	if best := learn.Selected(result.Curve); best.Epoch == 10 || float64(result.Weights[0]) != best.ValidScore {
		t.Errorf("kept %v, and the best is %+v", result.Weights, best)
	}
}

func TestResumingAtAnyStepChangesNothing(t *testing.T) {
	task, c := toy()
	want, _ := run(t.Context(), task, c, "", learn.Resolve())
	path := filepath.Join(t.TempDir(), "checkpoint")
	for stop := range 40 {
		ctx, cancel := context.WithCancel(t.Context())
		first := -1
		_, err := run(ctx, task, c, path, learn.Resolve(learn.OnProgress(func(p learn.Progress) {
			if first < 0 {
				first = p.Done
			}
			if p.Done == stop {
				cancel()
			}
		})))
		cancel()
		if !errors.Is(err, context.Canceled) || first != max(0, stop-1) {
			t.Fatalf("stopping at %d: began at %d, %v", stop, first, err)
		}
	}
	if got, err := run(t.Context(), task, c, path, learn.Resolve()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v, %v\nwant %v", got, err, want)
	}
}

// Each fixture is the toy task, interrupted at step 18.
func TestResumesFromEveryFormat(t *testing.T) {
	resumesFrom(t, "v1.checkpoint")
	resumesFrom(t, "v2.checkpoint")
}

func resumesFrom(t *testing.T, fixture string) {
	task, c := toy()
	want, _ := run(t.Context(), task, c, "", learn.Resolve())
	dir, first := t.TempDir(), -1
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	got, err := run(t.Context(), task, c, filepath.Join(dir, fixture), learn.Resolve(learn.OnProgress(func(p learn.Progress) {
		if first < 0 {
			first = p.Done
		}
	})))
	if err != nil || first != 18 || len(got.Curve) != 10 || math.Abs(got.Curve[9].ValidScore-want.Curve[9].ValidScore) > 1e-4 ||
		math.Abs(float64(got.Weights[0]-want.Weights[0])) > 1e-4 {
		t.Errorf("began at %d: %v, %v", first, got, err)
	}
}

func TestStopping(t *testing.T) {
	task, c := toy()
	for name, test := range map[string]struct {
		change func(*learn.Training)
		check  func(curve []learn.Point, last learn.Point) bool
	}{
		"patience": {func(c *learn.Training) { c.Patience = 2 }, func(curve []learn.Point, last learn.Point) bool { return last.Epoch == learn.Selected(curve).Epoch+2 }},
		"enough":   {func(c *learn.Training) { c.Enough = 0.9 }, func(curve []learn.Point, _ learn.Point) bool { return len(curve) == 1 }},
		"every":    {func(c *learn.Training) { c.Every = 4 }, func(curve []learn.Point, last learn.Point) bool { return len(curve) == 3 && last.Epoch == 10 }},
		"steps":    {func(c *learn.Training) { c.Epochs, c.Steps = 0, 61 }, func(_ []learn.Point, last learn.Point) bool { return last.Epoch == 16 }},
	} {
		changed := c
		test.change(&changed)
		result, err := run(t.Context(), task, changed, "", learn.Resolve())
		if err != nil || !test.check(result.Curve, result.Curve[len(result.Curve)-1]) {
			t.Errorf("%s: %v, %v", name, result.Curve, err)
		}
	}
}

func TestNaNStopsTrainingAndKeepsTheLastGoodCheckpoint(t *testing.T) {
	CheckpointEvery(t, 0)
	task, c := toy()
	want, _ := run(t.Context(), task, c, "", learn.Resolve())
	poisoned, calls, path := task, 0, filepath.Join(t.TempDir(), "checkpoint")
	poisoned.Inputs = func(step Step) any {
		if calls++; calls == 15 {
			return backend.Floats([]float32{float32(math.NaN())}, 1)
		}
		return task.Inputs(step)
	}
	if _, err := run(t.Context(), poisoned, c, path, learn.Resolve()); err == nil || !strings.Contains(err.Error(), "NaN") || !strings.Contains(err.Error(), path) {
		t.Fatalf("got %v", err)
	}
	if got, err := run(t.Context(), task, c, path, learn.Resolve()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("after the checkpoint: %v, %v", got, err)
	}
}

func TestBatchesCoverEachItemOnceWithinItsBucket(t *testing.T) {
	for seed := range uint64(30) {
		r := rng.New(seed, "test")
		buckets := make([]int, 1+r.IntN(100))
		for i := range buckets {
			buckets[i] = Bucket([]int{4, 8, 16}, r.IntN(17))
		}
		capacity := func(bucket int) int { return 32 / bucket }
		batches := Batches(buckets, capacity, r)
		for _, batch := range batches {
			if len(batch) > capacity(buckets[batch[0]]) || slices.ContainsFunc(batch, func(i int) bool { return buckets[i] != buckets[batch[0]] }) {
				t.Fatalf("batch %v", batch)
			}
		}
		all := slices.Sorted(slices.Values(slices.Concat(batches...)))
		if len(all) != len(buckets) || len(slices.Compact(all)) != len(buckets) || len(batches) != len(Batches(buckets, capacity, r)) {
			t.Fatalf("batches %v", batches)
		}
	}
	if Bucket([]int{4, 8}, 4) != 4 || Bucket([]int{4, 8}, 5) != 8 || Bucket([]int{4, 8}, 9) != 0 {
		t.Error("wrong buckets")
	}
}

func TestAnUnwritableCheckpointShowsBeforeTheFirstStep(t *testing.T) {
	task, c := toy()
	path := filepath.Join(t.TempDir(), "missing", "checkpoint")
	_, err := run(t.Context(), task, c, path, learn.Resolve(learn.OnProgress(func(learn.Progress) { t.Error("training began") })))
	if err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}

func TestATaskIsToldItsStep(t *testing.T) {
	task, c := toy()
	inputs, told := task.Inputs, 0
	task.Inputs = func(step Step) any {
		if step.Number != told || step.Total != 40 {
			t.Errorf("step %d of 40 is called %d of %d", told, step.Number, step.Total)
		}
		told++
		return inputs(step)
	}
	if _, err := run(t.Context(), task, c, "", learn.Resolve()); err != nil || told != 40 {
		t.Errorf("%d steps: %v", told, err)
	}
}

// The second weight has a large gradient, which would also shrink the first one's through the clipping.
func TestWeightsThatAreNotTrainableStayAndChangeNothing(t *testing.T) {
	task, c := toy()
	want, _ := run(t.Context(), task, c, "", learn.Resolve())
	loss := task.Loss
	task.Key, task.Trainable = "masked toy", func(name string) bool { return name == "w" }
	task.Loss = func(p nn.Params, in *Node) *Node {
		return Add(loss(p, in), ReduceAllSum(Square(p.Get("fixed", nn.Init{}, 1))))
	}
	task.Start.Layout = append(task.Start.Layout, nn.Entry{Name: "fixed", Shape: []int{1}, Offset: 1})
	task.Start.Weights = []float32{1, 50}
	got, err := run(t.Context(), task, c, "", learn.Resolve())
	if err != nil || math.Abs(float64(got.Weights[0]-want.Weights[0])) > 1e-5 || got.Weights[1] != 50 {
		t.Errorf("%v, want %v and 50: %v", got.Weights, want.Weights, err)
	}
}

// The toy's score is its weight, which rises from the first validation to the last.
func TestTheScoreCanSelectTheCheckpoint(t *testing.T) {
	task, c := toy()
	for selection, epoch := range map[Selection]int{HighestScore: 10, LowestScore: 1, Latest: 10} {
		task.Select = selection
		result, err := run(t.Context(), task, c, "", learn.Resolve())
		marked := slices.DeleteFunc(slices.Clone(result.Curve), func(p learn.Point) bool { return !p.Kept })
		if best := learn.Selected(result.Curve); err != nil || best.Epoch != epoch || float64(result.Weights[0]) != best.ValidScore || len(marked) != 1 {
			t.Errorf("kept %v of %+v: %v", result.Weights, result.Curve, err)
		}
	}
}

type outcome struct {
	Weights []float32
	Curve   []learn.Point
}

func run[In any](ctx context.Context, task Task[In], c learn.Training, checkpoint string, o learn.Options) (outcome, error) {
	weights, curve, err := Run(ctx, task, c, checkpoint, o)
	return outcome{weights, curve}, err
}
