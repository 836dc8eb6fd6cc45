package gdc

import (
	"context"
	"encoding/json"
	"math"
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
	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/learn"
)

// tiny is a network that compiles in about a second. Most tests share it, and so its executables.
var tiny = strings.Fields("width=12 heads=1 depths=1 embedding=16 buckets=8,24 objective=sum epochs=40 every=10 learning_rate=0.01 orders=16 ode_steps=4 sampling=16")

func tinyConfig(more ...string) Config {
	return Must(DefaultConfig().Set(slices.Concat(tiny, more)...))
}

var trained = sync.OnceValue(func() *Model {
	m := New(tinyConfig())
	return Must(m, m.Fit(context.Background(), Data(1, 96, true), Data(2, 24, true)))
})

// untrained returns a model with random weights that is ready for data.
func untrained(data *graphs.Dataset, settings ...string) *Model {
	m := New(tinyConfig(settings...))
	Must(m, m.initialise(nil, data, learn.Resolve()))
	m.remember(accepted(Must(m.prepare(data, nil))), 0)
	return m
}

func TestConformance(t *testing.T) { Run(t, kind, tiny...) }

func TestRenumberingChangesOnlyTheDraws(t *testing.T) {
	data, r := Data(5, 9, true), rng.New(1, "test")
	renumbered := data.Subset(nil)
	for _, g := range data.Graphs {
		renumbered.Graphs = append(renumbered.Graphs, g.Permute(r.Perm(g.Nodes)))
	}
	m := Must(trained().With("orders=1000", "settle=0"))
	got := Must(m.Predict(t.Context(), renumbered))
	for i, want := range Must(m.Predict(t.Context(), data)) {
		if !floats.EqualApprox(got[i].Probabilities, want.Probabilities, 0.05) {
			t.Errorf("%v, and renumbered %v", want, got[i])
		}
	}
}

func TestClassesTakenAFewAtATimeScoreAlike(t *testing.T) {
	data := Data(1, 3, false)
	data.Graphs[0] = Must(synth.ErdosRenyi(rng.New(1, "test"), 170, 0.1)) // at 176 nodes, a pass holds two of the three classes
	data.Graphs[0].Label = "-1"
	m := untrained(data, "objective=clf", "buckets=176", "whole=true", "orders=2", "settle=0")
	if s := Must(m.open(t.Context(), learn.Resolve())); s.capacity(176) != 2 {
		t.Skip("this device takes all classes at once")
	}
	p := Must(m.Predict(t.Context(), data.Subset([]int{0})))[0].Probabilities
	want := Must(m.Explain(t.Context(), data.Subset([]int{0}), "=1+1", "-1"))[0].Total
	if got := math.Log(p[2] / p[0]); math.Abs(got-want) > 1e-4 || math.Abs(want) < 1e-3 {
		t.Errorf("the third class leads the first by %v, and by %v when both share a pass", got, want)
	}
}

func TestAGraphAtTheStatedLimitIsClassified(t *testing.T) {
	if testing.Short() {
		t.Skip("a matrix of four million entries")
	}
	data := Data(1, 2, false)
	m := New(Must(DefaultConfig().Set("orders=1", "whole=true")))
	Must(m, m.initialise(nil, data, learn.Resolve()))
	data.Graphs = []*graphs.Graph{Must(synth.ErdosRenyi(rng.New(1, "test"), 2048, 0.01))}
	if p := Must(m.Predict(t.Context(), data))[0]; p.Label == "" || !(math.Abs(floats.Sum(p.Probabilities)-1) < 1e-9) {
		t.Errorf("%+v", p)
	}
	data.Graphs[0].Nodes++
	_, err := m.Predict(t.Context(), data)
	WantError(t, err, "2049", "2048")
}

func TestTheCutoffDeclinesLargerGraphs(t *testing.T) {
	m := *trained()
	m.config.Cutoff = 7
	data, warnings := Data(3, 12, true), 0
	for i, p := range Must(m.Predict(t.Context(), data, learn.OnWarning(func(string) { warnings++ }))) {
		if (p.Label == "") != (data.Graphs[i].Nodes > 7) {
			t.Errorf("%d nodes: %+v", data.Graphs[i].Nodes, p)
		}
	}
	if warnings != 1 {
		t.Errorf("%d warnings", warnings)
	}
}

func TestCombining(t *testing.T) {
	outlier := &tally{[][]float64{{1, 0, 0}, {1, 0, 0}, {0, 9, 0}}}
	tie := &tally{[][]float64{{1, 0, 0}, {0, 0, 2}}}
	for _, test := range []struct {
		combine       Combine
		tally         *tally
		class         int
		probabilities []float64
	}{
		{Vote, outlier, 0, []float64{2.0 / 3, 1.0 / 3, 0}},
		{Mean, outlier, 1, softmax([]float64{2.0 / 3, 3, 0})},
		{Vote, tie, 2, []float64{0.5, 0, 0.5}},
	} {
		m := New(tinyConfig("objective=clf", "combine="+string(test.combine)))
		m.learnt.Counts = []int{1000, 1, 1} // the prior must not reach uncalibrated errors
		if class, p := m.decide(test.tally, make([]float64, 3)); class != test.class || !floats.EqualApprox(p, test.probabilities, 1e-12) {
			t.Errorf("%s of %v: %d, %v", test.combine, test.tally, class, p)
		}
	}
	m := New(tinyConfig("inference=exact"))
	m.learnt.Counts = []int{7, 0, 0}
	if _, p := m.decide(&tally{[][]float64{{-50, -50, -50}}}, make([]float64, 3)); !floats.EqualApprox(p, []float64{0.8, 0.1, 0.1}, 1e-12) {
		t.Errorf("equal likelihoods should give the prior, not %v", p)
	}
}

func TestSettlingSavesPassesAndKeepsAnswers(t *testing.T) {
	data := Data(3, 30, true)
	all, some := Must(Must(trained().With("orders=300", "settle=0")).Predict(t.Context(), data)), Must(Must(trained().With("orders=300")).Predict(t.Context(), data))
	passes := 0
	for i := range all {
		if passes += some[i].Passes; all[i].Passes != 900 || some[i].Label != all[i].Label {
			t.Errorf("%+v, and with all orders %+v", some[i], all[i])
		}
	}
	if passes*5 > 900*len(all) {
		t.Errorf("%d passes", passes)
	}
	if (&tally{[][]float64{{1, 0, -9}, {-1, 0, -9}, {1, 0, -9}}}).leads(3) {
		t.Error("a lead within the noise counts as settled")
	}
}

func TestFineTuningStartsFromTheBase(t *testing.T) {
	train, valid, dir := Data(1, 96, true), Data(2, 24, true), t.TempDir()
	base := New(tinyConfig("objective=den", "select=den"))
	Must(base, base.Fit(t.Context(), train, valid, learn.In(dir)))
	before := slices.Clone(base.learnt.weights)
	training := tinyConfig("epochs=1", "learning_rate=1e-4").Training
	tuned := Must(base.FineTune(t.Context(), Sum, training, train, valid, learn.In(dir)))
	moved := 0.0
	for i, w := range tuned.learnt.weights {
		moved = max(moved, math.Abs(float64(w-before[i])))
	}
	if moved == 0 || moved > 1e-3 || !slices.Equal(before, base.learnt.weights) || tuned.Config().Objective != Sum {
		t.Errorf("the weights moved by %v", moved)
	}
	if other := Must(trained().FineTune(t.Context(), Sum, training, train, valid, learn.In(dir))); slices.Equal(other.learnt.weights, tuned.learnt.weights) {
		t.Error("the fine-tuning of another base was taken for this one")
	}

	both := New(tinyConfig("pretrain=40"))
	Must(both, both.Fit(t.Context(), train, valid, learn.In(dir)))
	if want := Must(base.FineTune(t.Context(), Sum, tinyConfig().Training, train, valid)); !slices.Equal(both.learnt.weights, want.learnt.weights) {
		t.Error("the setting pretrain differs from Fit and then FineTune")
	}
}

func TestSettings(t *testing.T) {
	got := Must(DefaultConfig().Set("preset=paper", "cutoff=128", "preset=paper-size"))
	if got.Order != OrderRandom || got.Combine != Vote || got.Features != FeaturesDiffused || got.Cutoff != 128 || got.Orders != 300 {
		t.Errorf("%+v", got)
	}
	m := &Model{config: got, learnt: learnt{Classes: []string{"a", "b"}}}
	if size := Must(m.architecture().layout()).Size(); size < 15_250_000 || size > 15_350_000 { // SwinGNN's paper gives 15.3 M
		t.Errorf("%d weights at the paper's size", size)
	}
	for setting, want := range map[string]string{
		"preset=big": "paper-size", "objective=mse": "clf, den, sum", "width=25": "heads", "buckets=16,30": "patch", "epochs=-1": "epochs", "crop=1": "crop",
	} {
		_, err := DefaultConfig().Set(setting)
		WantError(t, err, want)
	}
	_, err := trained().With("width=48")
	WantError(t, err, "width", "orders")
	if exact := Must(Must(trained().With("orders=300")).With("inference=exact")); exact.config.orders() != 3 {
		t.Errorf("exact inference inherited %d orders", exact.config.orders())
	}
	WantError(t, New(Config{}).Fit(t.Context(), Data(1, 6, false), Data(1, 6, false)), "objective")
}

// Each fixture is a tiny trained model in format 1, with its predictions. The second has a feature prior.
func TestOpensFormat1(t *testing.T) {
	for _, name := range []string{"v1", "v1-prior"} {
		t.Run(name, func(t *testing.T) { checkFixture(t, filepath.Join("testdata", name)) })
	}
}

func checkFixture(t *testing.T, stem string) {
	m := Must(Load(stem + ".model"))
	var fixture struct {
		Data        *graphs.Dataset
		Predictions []learn.Prediction
	}
	Must(0, json.Unmarshal(Must(os.ReadFile(stem+".json")), &fixture))
	for i, p := range Must(m.Predict(t.Context(), fixture.Data)) {
		if want := fixture.Predictions[i]; p.Label != want.Label || !floats.EqualApprox(p.Probabilities, want.Probabilities, 1e-3) {
			t.Errorf("%+v, want %+v", p, want)
		}
	}
	path := filepath.Join(t.TempDir(), "again.model")
	if again := Must(Load(Must(path, m.Save(path)))); !reflect.DeepEqual(again, m) || len(m.Curve()) == 0 || len(m.learnt.given) == 0 {
		t.Error("the model is not whole")
	}
}

func TestAFileThatContradictsItselfIsRefused(t *testing.T) {
	for name, damage := range map[string]func(*Model){
		"width":       func(m *Model) { m.config.Width = 24 },
		"buckets":     func(m *Model) { m.config.Buckets = nil },
		"classes":     func(m *Model) { m.learnt.Classes = m.learnt.Classes[:2] },
		"calibration": func(m *Model) { m.learnt.Calibration[Approx] = calibration{Temperature: 1} },
		"templates":   func(m *Model) { m.learnt.Templates[0][0] = -1 },
		"weights":     func(m *Model) { m.learnt.weights[0] = float32(math.NaN()) },
	} {
		m, path := Must(Load("testdata/v1.model")), filepath.Join(t.TempDir(), name)
		damage(m)
		_, err := Load(Must(path, m.Save(path)))
		WantError(t, err, path, "damaged")
	}
}
