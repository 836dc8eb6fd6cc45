package auto

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/estimator"
	"github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/learn"
	_ "github.com/graphnb/graphnb/learn/forest"
	_ "github.com/graphnb/graphnb/learn/wlkernel"
)

type limit struct {
	Nodes int `json:"nodes"`
}

// The real pfgnn would take long to compile. This one gives every graph the first class, and refuses large ones.
func init() {
	refuse := func(c limit, data *graphs.Dataset) error {
		if i := slices.IndexFunc(data.Graphs, func(g *graphs.Graph) bool { return g.Nodes > c.Nodes }); i >= 0 {
			return fmt.Errorf("graph %s is %w", data.GraphName(i), learn.ErrTooLarge)
		}
		return nil
	}
	(&estimator.Kind[limit, estimator.Facts]{
		Name: "pfgnn", Defaults: limit{100},
		Train: func(_ context.Context, c limit, l estimator.Facts, job estimator.Job) (estimator.Facts, error) {
			return l, refuse(c, job.Train)
		},
		Predict: func(_ context.Context, c limit, l estimator.Facts, data *graphs.Dataset, _ learn.Options) ([]learn.Prediction, error) {
			if err := refuse(c, data); err != nil {
				return nil, err
			}
			first := learn.Prediction{Label: l.Classes[0], Probabilities: append([]float64{1}, make([]float64, len(l.Classes)-1)...)}
			return slices.Repeat([]learn.Prediction{first}, len(data.Graphs)), nil
		},
	}).Register(nil)
}

const quickMembers = "members=forest:trees=50+wl:rounds=1,c=10"

func TestConformance(t *testing.T)      { modeltest.Run(t, "auto", quickMembers) }
func TestTasks(t *testing.T)            { modeltest.RunTasks(t, "auto", quickMembers) }
func TestAnOutlyingTarget(t *testing.T) { modeltest.RunOutlier(t, "auto", quickMembers) }

func TestAnEarlierFileStillPredicts(t *testing.T) { modeltest.CheckFixture(t, "testdata/v2") }

func TestUnbalancedClasses(t *testing.T) { modeltest.RunUnbalanced(t, "auto", "tune_threshold=true") }

var quiet = learn.OnWarning(func(string) {})

func TestShuffledLabelsGiveChance(t *testing.T) {
	data := modeltest.Data(1, 450, true)
	rng.New(1, "test").Shuffle(len(data.Graphs), func(i, j int) {
		data.Graphs[i].Label, data.Graphs[j].Label = data.Graphs[j].Label, data.Graphs[i].Label
	})
	data.Splits = modeltest.Must(data.Stratify(3, 0))
	newModel := func() learn.Model { return modeltest.Must(learn.New("auto", quickMembers)) }
	cv := modeltest.Must(learn.CrossValidate(t.Context(), newModel, modeltest.Must(data.Folds()), quiet))
	if deviation := math.Sqrt(2.0 / 9 / 450); math.Abs(cv.Mean-1.0/3) > 3*deviation {
		t.Errorf("accuracy %v on three classes", cv.Mean)
	}
}

func TestMembersThatDoNotSuitAreDropped(t *testing.T) {
	model, warnings := modeltest.Must(learn.New("auto", "members=pfgnn:nodes=3+pfgnn+forest", "trees=20")), ""
	train, valid := modeltest.Data(1, 90, false), modeltest.Data(2, 60, false)
	modeltest.Must(0, model.Fit(t.Context(), train, valid, learn.OnWarning(func(m string) { warnings += m })))
	m := Members(model)
	if len(m) != 3 || !strings.Contains(m[0].Dropped, "too large") || !strings.Contains(m[1].Dropped, "does not improve") ||
		m[2].Name != "forest:trees=20" || m[2].Weight != 1 || !strings.Contains(warnings, "drops pfgnn:nodes=3") {
		t.Errorf("%+v, %s", m, warnings)
	}
	_, err := model.(learn.Embedder).Embed(t.Context(), valid)
	modeltest.WantError(t, err, "none of the members")
	modeltest.WantError(t, modeltest.Must(learn.New("auto", "members=pfgnn:nodes=3")).Fit(t.Context(), train, valid, quiet), "none of auto's members", "too large")
}

func TestAGraphTooLargeForOneMemberIsLeftToTheOthers(t *testing.T) {
	blend, data := modeltest.Must(learn.New("auto", "members=pfgnn+forest:trees=20")), modeltest.Data(1, 30, false)
	valid := modeltest.Data(2, 9, false)
	for _, g := range valid.Graphs[:6] {
		g.Label = "-1" // which favours the constant
	}
	modeltest.Must(0, blend.Fit(t.Context(), data, valid))
	before := modeltest.Must(blend.Predict(t.Context(), data))
	data.Graphs[7] = &graphs.Graph{Nodes: 101}
	before[7] = modeltest.Must(Members(blend)[1].Model.Predict(t.Context(), data))[7]
	warnings := ""
	for i, p := range modeltest.Must(blend.Predict(t.Context(), data, learn.OnWarning(func(m string) { warnings += m }))) {
		if !floats.EqualApprox(p.Probabilities, before[i].Probabilities, 1e-12) || !strings.Contains(warnings, "without pfgnn: graph 8") {
			t.Fatalf("graph %d: %v, want %v; %s", i, p, before[i], warnings)
		}
	}
}

func TestResumesMemberByMember(t *testing.T) {
	dir, model, data := t.TempDir(), modeltest.Must(learn.New("auto", quickMembers)), modeltest.Data(1, 30, false)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := model.Fit(ctx, data, data, learn.In(dir), learn.OnProgress(func(p learn.Progress) {
		if strings.HasPrefix(p.Stage, "wl") {
			cancel()
		}
	}))
	if finished := modeltest.Must(filepath.Glob(filepath.Join(dir, "*.model"))); !errors.Is(err, context.Canceled) || len(finished) != 1 {
		t.Fatalf("%v, with %v", err, finished)
	}
	modeltest.Must(0, model.Fit(t.Context(), data, data, learn.In(dir), learn.OnProgress(func(p learn.Progress) {
		if strings.HasPrefix(p.Stage, "forest") && p.Done < p.Total {
			t.Error("the forest is trained again")
		}
	})))
}

// With errors at right angles, each weight is inversely proportional to the member's sum of squares: 1, 4 and 100, which is then too small.
func TestWeights(t *testing.T) {
	if got := leastSquares([][]float64{{1, 0, 0}, {0, 2, 0}, {0, 0, 10}}, []float64{0, 0, 0}); !floats.EqualApprox(got, []float64{0.8, 0.2, 0}, 1e-9) {
		t.Error(got)
	}
	if got := chooseWeights([][]float64{{0, 0}, {0, 0}, {1, 1}}, 2, []float64{64, 64, 64}); !floats.Equal(got, []float64{0.5, 0.5, 0}) {
		t.Error(got)
	}
}

func TestOfTwoEqualMembersAForestCountsDoubleForClasses(t *testing.T) {
	for task, want := range map[graphs.Task][]float64{graphs.Classification: {1. / 3, 2. / 3}, graphs.Regression: {0.5, 0.5}} {
		pulls := []float64{pull("wl", task), pull("forest:trees=5", task)}
		if got := chooseWeights([][]float64{{1, 2}, {1, 2}}, 2, pulls); !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("%v: the weights are %v, want %v", task, got, want)
		}
	}
}

func TestWrongSettings(t *testing.T) {
	for setting, fragment := range map[string]string{"members=forest+oak": "oak", "members=auto": "own member", "members=": "unknown model", "trees=0": "trees", "wings=2": "members"} {
		_, err := learn.New("auto", setting)
		modeltest.WantError(t, err, fragment)
	}
}

func TestAMembersDamagedWorkIsAnError(t *testing.T) {
	dir, train, valid := t.TempDir(), modeltest.Data(1, 30, true), modeltest.Data(2, 12, true)
	modeltest.Must(0, modeltest.Must(learn.New("wl")).Fit(t.Context(), train, valid, learn.In(dir)))
	saved := modeltest.Must(filepath.Glob(filepath.Join(dir, "wl-*.model")))[0]
	modeltest.Must(0, os.WriteFile(saved, []byte("cut short"), 0o644))
	err := modeltest.Must(learn.New("auto", "members=forest:trees=5+wl")).Fit(t.Context(), train, valid, learn.In(dir))
	modeltest.WantError(t, err, saved, "delete it")
}
