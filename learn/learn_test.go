package learn_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/learn"
)

// bySize says "big" for more nodes than the training graphs have on average.
type bySize struct {
	classes []string
	mean    float64
}

func (m *bySize) Fit(_ context.Context, train, _ *graphs.Dataset, options ...learn.Option) error {
	o := learn.Resolve(options...)
	o.Warn("crude")
	o.Progress(learn.Progress{Stage: "training"})
	m.classes = train.Classes()
	for _, g := range train.Graphs {
		m.mean += float64(g.Nodes) / float64(len(train.Graphs))
	}
	return nil
}

func (m *bySize) Predict(_ context.Context, data *graphs.Dataset, _ ...learn.Option) (predictions []learn.Prediction, err error) {
	for i, g := range data.Graphs {
		p := learn.Prediction{Graph: data.GraphName(i), Label: "small", Probabilities: []float64{0.25, 0.75}}
		if float64(g.Nodes) > m.mean {
			p.Label, p.Probabilities = "big", []float64{0.75, 0.25}
		}
		predictions = append(predictions, p)
	}
	return predictions, nil
}

func (m *bySize) Classes() []string    { return m.classes }
func (m *bySize) Targets() []string    { return nil }
func (m *bySize) Curve() []learn.Point { return nil }
func (m *bySize) Save(string) error    { return nil }

func labelled(labels ...string) *graphs.Dataset {
	data := &graphs.Dataset{}
	for _, label := range labels {
		data.Graphs = append(data.Graphs, &graphs.Graph{Label: label, Nodes: 10 - len(label)})
	}
	return data
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestCrossValidate(t *testing.T) {
	data := labelled("big", "small", "big", "small", "big", "small")
	data.Graphs[5].Nodes = 100
	data.Splits = []graphs.Split{{Train: []int{0, 1}, Valid: []int{4}, Test: []int{2, 3}}, {Train: []int{0, 1}, Valid: []int{2}, Test: []int{4, 5}}}
	folds, _ := data.Folds()
	var events []string
	result, err := learn.CrossValidate(t.Context(), func() learn.Model { return &bySize{} }, folds,
		learn.OnWarning(func(message string) { events = append(events, message) }),
		learn.OnProgress(func(p learn.Progress) { events = append(events, fmt.Sprint(p.Fold, "/", p.Folds)) }))
	if err != nil || result.Metric != "accuracy" || !near(result.Mean, 0.75) || !near(result.Std, 0.25) {
		t.Fatalf("%+v, %v", result, err)
	}
	if !slices.Equal(events, []string{"crude", "1/2", "2/2"}) || !slices.Equal(result.Tested.Graphs, data.Graphs[2:]) || len(result.Predictions) != 4 {
		t.Errorf("events %q, %d predictions", events, len(result.Predictions))
	}
}

// The expected values are counted by hand.
func TestEvaluate(t *testing.T) {
	data := labelled("a", "a", "a", "b")
	predictions := []learn.Prediction{
		{Label: "a", Probabilities: []float64{0.95, 0.05}}, {Label: "a", Probabilities: []float64{0.62, 0.38}},
		{Probabilities: []float64{0.5, 0.5}}, {Label: "a", Probabilities: []float64{0.62, 0.38}},
	}
	got, err := learn.Evaluate(data, []string{"a", "b"}, predictions)
	if err != nil || !near(got.Accuracy, 0.5) || !near(got.BalancedAccuracy, 1.0/3) || !near(got.ROCAUC, 0.5) {
		t.Errorf("%+v, %v", got, err)
	}
	r, err := learn.Calibration(data, predictions)
	if err != nil || !near(r.Error, (0.05+2*0.12)/3) || r.Bins[6] != (learn.Bin{Count: 2, Confidence: 0.62, Accuracy: 0.5}) {
		t.Errorf("%+v, %v", r, err)
	}
	if _, err := learn.Evaluate(data, []string{"a", "b"}, predictions[:3]); err == nil {
		t.Error("accepted too few predictions")
	}

	data = &graphs.Dataset{Targets: []string{"x", "y"}, Graphs: []*graphs.Graph{
		{Target: []float64{0, math.NaN()}}, {Target: []float64{1, 1}}, {Target: []float64{1, 1}}}}
	predictions = []learn.Prediction{{Values: []float64{0.5, 9}}, {Values: []float64{0.25, 1}}, {Values: []float64{0.75, 0}}}
	for task, want := range map[graphs.Task]float64{graphs.Regression: 0.5, graphs.MultiLabel: 0.5} {
		data.Task = task
		if got, err := learn.Evaluate(data, nil, predictions); err != nil || !near(got.Of(task), want) {
			t.Errorf("%v: %+v, %v", task, got, err)
		}
	}
}

func TestROCAUCMatchesCountingPairs(t *testing.T) {
	for seed := range uint64(50) {
		r := rng.New(seed, "test")
		scores, positive := make([]float64, 12), make([]bool, 12)
		for i := range scores {
			scores[i], positive[i] = float64(r.IntN(5)), i == 0 || i > 1 && r.IntN(2) == 0
		}
		wins, pairs := 0.0, 0.0
		for i := range scores {
			for j := range scores {
				if positive[i] && !positive[j] {
					wins, pairs = wins+max(0, min(1, scores[i]-scores[j]+0.5)), pairs+1
				}
			}
		}
		if got := learn.ROCAUC(scores, positive); !near(got, wins/pairs) {
			t.Fatalf("%v %v: %v, want %v", scores, positive, got, wins/pairs)
		}
	}
}

func TestTextStaysTextInCSV(t *testing.T) {
	var out strings.Builder
	err := learn.WriteCSV(&out, &bySize{classes: []string{"-1", "=1+1"}}, []learn.Prediction{
		{Graph: "@x", Label: "=1+1", Probabilities: []float64{0.25, 0.75}}, {Graph: `a,"b"`, Label: "-1", Probabilities: []float64{1, 0}}})
	if want := "graph,prediction,p_-1,p_=1+1\n'@x,'=1+1,0.25,0.75\n\"a,\"\"b\"\"\",-1,1,0\n"; err != nil || out.String() != want {
		t.Errorf("%q, %v", out.String(), err)
	}
}

func ExampleCrossValidate() {
	data := labelled(slices.Repeat([]string{"big", "small"}, 10)...)
	folds, _ := data.Folds()
	result, _ := learn.CrossValidate(context.Background(), func() learn.Model { return &bySize{} }, folds, learn.OnWarning(func(string) {}))
	fmt.Printf("%s %.2f over %d folds\n", result.Metric, result.Mean, len(result.Folds))
	_ = learn.WriteCSV(os.Stdout, result.Folds[0].Model, result.Predictions[:1])
	// Output:
	// accuracy 1.00 over 10 folds
	// graph,prediction,p_big,p_small
	// 1,big,0.75,0.25
}
