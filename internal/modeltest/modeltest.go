// Package modeltest is the conformance suite that every [learn.Model] must pass.
package modeltest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/learn"
)

// Data returns an easy task: graphs of 6 to 8 nodes that are sparse, half full or dense, with
// labels that tempt a program to treat them as markup. Their features, if any, are noise.
func Data(seed uint64, count int, withFeatures bool) *graphs.Dataset {
	return generate("densities", seed, count, withFeatures, func(r *rand.Rand, class int) (int, float64) {
		return 6 + r.IntN(3), []float64{0.05, 0.5, 0.95}[class]
	})
}

// Sizes is [Data] for models that cannot count edges: its classes have 2, 5 and 9 nodes.
func Sizes(seed uint64, count int, withFeatures bool) *graphs.Dataset {
	return generate("sizes", seed, count, withFeatures, func(_ *rand.Rand, class int) (int, float64) { return []int{2, 5, 9}[class], 0.5 })
}

func generate(name string, seed uint64, count int, withFeatures bool, draw func(r *rand.Rand, class int) (nodes int, density float64)) *graphs.Dataset {
	r, data := rng.New(seed, "test data"), &graphs.Dataset{Name: name}
	if withFeatures {
		data.NodeColumns = graphs.Columns{Labels: []string{"colour"}, Attributes: []string{"mass"}}
	}
	for i := range count {
		nodes, density := draw(r, i%3)
		g, _ := synth.ErdosRenyi(r, nodes, density)
		g.Label = []string{"-1", "<b>", "=1+1"}[i%3]
		if withFeatures {
			g.NodeFeatures = graphs.Features{Labels: [][]string{nil}, Attributes: [][]float64{nil}}
			for range g.Nodes {
				g.NodeFeatures.Labels[0] = append(g.NodeFeatures.Labels[0], []string{"red", "blue"}[r.IntN(2)])
				g.NodeFeatures.Attributes[0] = append(g.NodeFeatures.Attributes[0], 50+r.NormFloat64())
			}
		}
		data.Graphs = append(data.Graphs, g)
	}
	return data
}

// Must ends the test run with err, if there is one.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// WantError checks that err is one line that holds every fragment.
func WantError(t *testing.T, err error, fragments ...string) {
	t.Helper()
	if err == nil || strings.Contains(err.Error(), "\n") ||
		slices.ContainsFunc(fragments, func(f string) bool { return !strings.Contains(err.Error(), f) }) {
		t.Errorf("got %v, want one line with %q", err, fragments)
	}
}

// Run tests a registered kind of model, under settings with which it learns [Data] in seconds.
func Run(t *testing.T, kind string, settings ...string) { RunOn(t, Data, kind, settings...) }

// RunOn is [Run] on another task, such as [Sizes].
func RunOn(t *testing.T, data func(seed uint64, count int, withFeatures bool) *graphs.Dataset, kind string, settings ...string) {
	if args := ChildArgs(); args != nil {
		predictAsChild(t, args[0], args[1], data(3, 30, true))
		return
	}
	test := t.Name()
	s := &suite{kind: kind, settings: settings, dir: t.TempDir(), train: data(1, 96, true), valid: data(2, 24, true), test: data(3, 30, true)}
	s.model = s.untrained()
	if err := s.model.Fit(t.Context(), s.train, s.valid, learn.In(s.dir)); err != nil {
		t.Fatal(err)
	}
	s.predictions = Must(s.model.Predict(t.Context(), s.test))
	t.Run("learns", s.learns)
	t.Run("ignores the other graphs", s.ignoresTheOtherGraphs)
	t.Run("odd graphs", s.oddGraphs)
	t.Run("unknown labels", s.unknownLabels)
	t.Run("other columns", s.otherColumns)
	t.Run("no features", func(t *testing.T) { s.noFeatures(t, data(1, 96, false), data(2, 24, false)) })
	t.Run("saves and loads", s.savesAndLoads)
	t.Run("another process", func(t *testing.T) { s.anotherProcess(t, test) })
	t.Run("diverges", s.diverges)
	t.Run("resumes", s.resumes)
	t.Run("work folder", s.workFolder)
	t.Run("goroutines", s.goroutines)
	t.Run("refusals", s.refusals)
}

type suite struct {
	kind, dir          string
	settings           []string
	train, valid, test *graphs.Dataset
	model              learn.Model
	predictions        []learn.Prediction
}

func (s *suite) untrained(more ...string) learn.Model {
	return Must(learn.New(s.kind, slices.Concat(s.settings, more)...))
}

func saved(t *testing.T, model learn.Model) (path string, data []byte) {
	path = filepath.Join(t.TempDir(), "saved.model")
	if err := model.Save(path); err != nil {
		t.Fatal(err)
	}
	return path, Must(os.ReadFile(path))
}

func (s *suite) checkWellFormed(t *testing.T, data *graphs.Dataset, predictions []learn.Prediction) {
	t.Helper()
	if len(predictions) != len(data.Graphs) {
		t.Fatalf("%d predictions for %d graphs", len(predictions), len(data.Graphs))
	}
	for i, p := range predictions {
		class := slices.Index(s.model.Classes(), p.Label)
		if p.Graph != data.GraphName(i) || class < 0 || !(math.Abs(floats.Sum(p.Probabilities)-1) < 1e-5) || p.Probabilities[class] != slices.Max(p.Probabilities) {
			t.Errorf("graph %d: %+v", i, p)
		}
	}
}

// alike reports whether two predictions differ by no more than rounding.
func alike(a, b learn.Prediction) bool {
	return a.Label == b.Label && floats.EqualApprox(a.Probabilities, b.Probabilities, 1e-5)
}

func (s *suite) learns(t *testing.T) {
	s.checkWellFormed(t, s.test, s.predictions)
	if scores := Must(learn.Evaluate(s.test, s.model.Classes(), s.predictions)); scores.Accuracy < 0.8 || len(s.model.Curve()) == 0 {
		t.Errorf("%+v after %v", scores, s.model.Curve())
	}
}

func (s *suite) ignoresTheOtherGraphs(t *testing.T) {
	order := rng.New(4, "test").Perm(len(s.test.Graphs))
	long := slices.Repeat(order, 3)[:65] // batches of any power of two up to 64 leave a last one of one graph
	for _, indices := range [][]int{order, order[:1], order[5:12], long, nil} {
		for i, p := range Must(s.model.Predict(t.Context(), s.test.Subset(indices))) {
			if want := s.predictions[indices[i]]; !alike(p, want) {
				t.Errorf("graph %d among %d: %+v, want %+v", indices[i], len(indices), p, want)
			}
		}
	}
}

func (s *suite) savesAndLoads(t *testing.T) {
	path, data := saved(t, s.model)
	loaded := Must(learn.Load(path))
	if _, again := saved(t, loaded); !bytes.Equal(data, again) || !reflect.DeepEqual(Must(loaded.Predict(t.Context(), s.test)), s.predictions) {
		t.Error("the loaded model differs")
	}
	_ = os.WriteFile(path, data[:len(data)/2], 0o644)
	_, err := learn.Load(path)
	WantError(t, err, path)
}

func (s *suite) anotherProcess(t *testing.T, test string) {
	if testing.Short() {
		t.Skip("compiles the network again")
	}
	model, _ := saved(t, s.model)
	answer := filepath.Join(t.TempDir(), "predictions.json")
	if output, err := Child(t.Context(), test, model, answer).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if got, want := Must(os.ReadFile(answer)), Must(json.Marshal(s.predictions)); !bytes.Equal(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func predictAsChild(t *testing.T, model, answer string, data *graphs.Dataset) {
	predictions := Must(Must(learn.Load(model)).Predict(t.Context(), data))
	Must(0, os.WriteFile(answer, Must(json.Marshal(predictions)), 0o644))
}

// At this rate and decay, each step multiplies the weights by about -10⁸.
func (s *suite) diverges(t *testing.T) {
	dir, model := t.TempDir(), s.untrained("learning_rate=1e6", "weight_decay=100")
	err := model.Fit(t.Context(), s.train, s.valid, learn.In(dir))
	kept := Must(filepath.Glob(filepath.Join(dir, "*.checkpoint")))
	if len(kept) != 1 || model.Classes() != nil {
		t.Fatalf("%v left the checkpoints %v and the classes %v", err, kept, model.Classes())
	}
	WantError(t, err, "NaN", kept[0])
	Must(archive.Open(kept[0])).Close()
}

func (s *suite) resumes(t *testing.T) {
	dir, model, stoppedAt, resumedAt := t.TempDir(), s.untrained(), 0, 0
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := model.Fit(ctx, s.train, s.valid, learn.In(dir), learn.OnProgress(func(p learn.Progress) {
		if stoppedAt = p.Done; p.Done == 7 {
			cancel()
		}
	}))
	if !errors.Is(err, context.Canceled) || model.Classes() != nil {
		t.Fatalf("a cancelled Fit gave %v and the classes %v", err, model.Classes())
	}
	err = model.Fit(t.Context(), s.train, s.valid, learn.In(dir), learn.OnProgress(func(p learn.Progress) { resumedAt = cmp.Or(resumedAt, p.Done) }))
	if err != nil || resumedAt != stoppedAt {
		t.Fatalf("stopped at %d, resumed at %d: %v", stoppedAt, resumedAt, err)
	}
	_, want := saved(t, s.model)
	if _, got := saved(t, model); !bytes.Equal(got, want) {
		t.Error("the resumed model differs from the unbroken one")
	}
}

func (s *suite) workFolder(t *testing.T) {
	trains := func(model learn.Model, train *graphs.Dataset, seed uint64) (trained bool) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		err := model.Fit(ctx, train, s.valid, learn.In(s.dir), learn.Seed(seed), learn.OnProgress(func(p learn.Progress) {
			if p.Done < p.Total {
				cancel()
			}
		}))
		return errors.Is(err, context.Canceled)
	}
	again := s.untrained()
	if trains(again, s.train, 0) || !reflect.DeepEqual(Must(again.Predict(t.Context(), s.test)), s.predictions) {
		t.Error("finished work was not loaded")
	}
	if !trains(s.untrained(), s.train, 1) || !trains(s.untrained("learning_rate=0.00123"), s.train, 0) || !trains(s.untrained(), Data(9, 96, true), 0) {
		t.Error("work under another seed, setting or data was taken for this one")
	}
}

func (s *suite) goroutines(t *testing.T) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if got, err := s.model.Predict(t.Context(), s.test); err != nil || !reflect.DeepEqual(got, s.predictions) {
				t.Errorf("a concurrent prediction differs: %v", err)
			}
		})
	}
	group.Wait()
}

func (s *suite) refusals(t *testing.T) {
	with := func(g *graphs.Graph) *graphs.Dataset {
		data := s.test.Subset([]int{0, 1, 2})
		data.Graphs = append(data.Graphs, g)
		return data
	}
	WantError(t, s.untrained().Fit(t.Context(), with(bare(2, "red")), s.valid), "labels are missing")
	WantError(t, s.untrained().Fit(t.Context(), s.train.Subset([]int{0, 3}), s.valid), "one class")
	WantError(t, s.untrained().Fit(t.Context(), s.train, s.valid.Subset(nil)), "no validation graphs")
	WantError(t, s.untrained().Fit(t.Context(), nil, nil), "nil")
	WantError(t, s.untrained().Save(filepath.Join(t.TempDir(), "x")), "not been trained")
	_, err := s.untrained().Predict(t.Context(), s.test)
	WantError(t, err, "not been trained")

	looped, giant := bare(2, "red"), bare(2_000_000, "red")
	looped.Edges, giant.Name = []graphs.Edge{{U: 1, V: 1}}, "giant"
	_, err = s.model.Predict(t.Context(), with(looped))
	WantError(t, err, "self loop")
	spoilt := bare(2, "red")
	spoilt.NodeFeatures.Attributes[0][1] = math.NaN()
	_, err = s.model.Predict(t.Context(), with(spoilt))
	WantError(t, err, "graph 4", "mass")
	_, err = s.model.Predict(t.Context(), with(giant))
	WantError(t, err, "giant", "limit")
	_, err = learn.New(s.kind, "colour=red")
	WantError(t, err, "colour", "epochs")
}
