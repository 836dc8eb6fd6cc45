package audit

import (
	"strings"
	"testing"

	"github.com/graphnb/graphnb/graphs"
)

// atom is a graph of one labelled node.
func atom(element, class string) *graphs.Graph {
	return &graphs.Graph{Nodes: 1, Label: class, NodeFeatures: graphs.Features{Labels: [][]string{{element}}}}
}

func auditAtoms(t *testing.T, atoms ...*graphs.Graph) *Report {
	t.Helper()
	report, err := Of(t.Context(), &graphs.Dataset{NodeColumns: graphs.Columns{Labels: []string{"element"}}, Graphs: atoms})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// The best classifier gets two of the three labelled carbons right, and both oxygens.
func TestTheCeilingCountsFeaturesAndLabelledGraphs(t *testing.T) {
	r := auditAtoms(t, atom("C", ""), atom("C", "x"), atom("O", "x"), atom("C", "y"), atom("C", "y"), atom("O", "x"), atom("N", ""))
	if r.Distinct != 3 || r.Conflicting != 3 || *r.Ceiling != 0.8 || r.Unlabelled != 2 || r.NodeLabels[0] != (LabelColumn{"element", 3}) {
		t.Errorf("%#v with ceiling %v", *r, *r.Ceiling)
	}
}

func TestThereIsNoCeilingWithoutLabels(t *testing.T) {
	for _, r := range []*Report{auditAtoms(t), auditAtoms(t, atom("C", ""), atom("C", ""))} {
		if text := r.String(); r.Ceiling != nil || r.MinNodes > 1 || strings.Contains(text, "NaN") || strings.Contains(text, "Task") {
			t.Errorf("ceiling %v in\n%s", r.Ceiling, text)
		}
	}
}

func TestTextAdmitsWhatIsUndecidedAndTamesLabels(t *testing.T) {
	r := auditAtoms(t, atom("C", "\x1b[2J"), atom("O", "b"))
	r.Undecided = 1
	if text := r.String(); !strings.Contains(text, "at most 2, up to isomorphism: the search ran out of effort on 1") || strings.Contains(text, "\x1b") {
		t.Errorf("got %q", text)
	}
}
