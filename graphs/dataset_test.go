package graphs

import (
	"maps"
	"slices"
	"testing"
)

func labelled(labels ...string) *Dataset {
	d := &Dataset{Name: "set"}
	for _, label := range labels {
		d.Graphs = append(d.Graphs, &Graph{Label: label})
	}
	return d
}

func TestClassesPutNumbersFirstByValue(t *testing.T) {
	d := labelled("b", "10", "", "-1", "NaN", "2", "a", "2")
	if got := d.Classes(); !slices.Equal(got, []string{"-1", "2", "10", "NaN", "a", "b"}) {
		t.Errorf("classes %q", got)
	}
	if got := d.ClassCounts(); !maps.Equal(got, map[string]int{"b": 1, "10": 1, "-1": 1, "NaN": 1, "2": 2, "a": 1}) {
		t.Errorf("counts %v", got)
	}
}

func TestSubsetSharesGraphsAndDropsSplits(t *testing.T) {
	d := labelled("a", "b", "c")
	d.Splits, d.Notes, d.Graphs[2].Name = []Split{{}}, []string{"note"}, "third"
	s := d.Subset([]int{2, 0})
	if !slices.Equal(s.Graphs, []*Graph{d.Graphs[2], d.Graphs[0]}) || s.Splits != nil || s.Notes != nil || d.Splits == nil {
		t.Errorf("subset %+v of %+v", s, d)
	}
	if s.GraphName(0) != "third" || s.GraphName(1) != "2" {
		t.Errorf("names %q and %q", s.GraphName(0), s.GraphName(1))
	}
}
