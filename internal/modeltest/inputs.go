package modeltest

// The part of the suite that gives a model unusual graphs and features.

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

// bare returns an unlabelled graph without edges, whose nodes have a colour.
func bare(nodes int, colour string) *graphs.Graph {
	return &graphs.Graph{Nodes: nodes, NodeFeatures: graphs.Features{
		Labels: [][]string{slices.Repeat([]string{colour}, nodes)}, Attributes: [][]float64{slices.Repeat([]float64{50}, nodes)}}}
}

// Training saw no graph of more than 9 nodes.
func (s *suite) oddGraphs(t *testing.T) {
	data := s.test.Subset(nil)
	data.Graphs = []*graphs.Graph{bare(0, ""), bare(5, "red"), bare(21, "blue"), s.test.Graphs[2], bare(1, "red"), bare(0, "")}
	together := Must(s.model.Predict(t.Context(), data))
	s.checkWellFormed(t, data, together)
	for i, p := range together { // alone, each is also the last of its batch
		if alone := Must(s.model.Predict(t.Context(), data.Subset([]int{i})))[0]; !floats.EqualApprox(p.Probabilities, alone.Probabilities, 1e-5) {
			t.Errorf("graph %d: %+v, and alone %+v", i, p, alone)
		}
	}
}

// "amber" sorts before the known colours, so it would shift their codes in a vocabulary that was fitted again.
func (s *suite) unknownLabels(t *testing.T) {
	data := s.test.Subset(nil)
	data.Graphs = append([]*graphs.Graph{bare(5, "amber"), bare(5, "grey")}, s.test.Graphs...)
	var warnings []string
	got := Must(s.model.Predict(t.Context(), data, learn.OnWarning(func(m string) { warnings = append(warnings, m) })))
	s.checkWellFormed(t, data, got)
	if len(warnings) != 1 || !strings.Contains(warnings[0], "amber") {
		t.Errorf("warnings %q", warnings)
	}
	if !floats.EqualApprox(got[0].Probabilities, got[1].Probabilities, 1e-5) {
		t.Errorf("unknown labels are not one category: %+v and %+v", got[0], got[1])
	}
	if !slices.EqualFunc(got[2:], s.predictions, alike) {
		t.Error("unknown labels changed the predictions for other graphs")
	}
}

func (s *suite) otherColumns(t *testing.T) {
	renamed, wider := s.test.Subset([]int{0}), s.test.Subset(nil)
	renamed.NodeColumns.Attributes = []string{"weight"}
	g := bare(2, "red")
	g.NodeFeatures.Attributes = append(g.NodeFeatures.Attributes, []float64{1, 2})
	wider.Graphs, wider.NodeColumns.Attributes = []*graphs.Graph{g}, []string{"mass", "charge"}
	for column, data := range map[string]*graphs.Dataset{`"colour"`: Data(1, 3, false), `"mass"`: renamed, `"charge"`: wider} {
		_, err := s.model.Predict(t.Context(), data)
		WantError(t, err, column)
	}
}

func (s *suite) noFeatures(t *testing.T, train, valid *graphs.Dataset) {
	if testing.Short() {
		t.Skip("compiles a second network")
	}
	model := s.untrained()
	if err := model.Fit(t.Context(), train, valid, learn.OnWarning(func(m string) { t.Error("warning:", m) })); err != nil {
		t.Fatal(err)
	}
	predictions := Must(model.Predict(t.Context(), valid))
	s.checkWellFormed(t, valid, predictions)
	if !slices.ContainsFunc(predictions, func(p learn.Prediction) bool { return !alike(p, predictions[0]) }) {
		t.Errorf("without features, every graph gets %+v", predictions[0])
	}
}
