package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// pairs writes an edge list with so many graphs of each class. Every graph is one edge.
func pairs(t *testing.T, counts map[string]int) string {
	rows := "graph,source,target,label\n"
	for class, count := range counts {
		for i := range count {
			rows += fmt.Sprintf("%s%d,a,b,%[1]s\n", class, i)
		}
	}
	return writeFile(t, filepath.Join(t.TempDir(), "edges.csv"), rows)
}

// The graphs are all alike, so the best a model can do is to name the common class. A stratified fold tests 9 of it, and 1 other.
func TestUnbalancedClassesShowBesideAccuracy(t *testing.T) {
	text := succeed(t, "cv", pairs(t, map[string]int{"common": 90, "rare": 10}), "--model", "size", "--set", "epochs=10", "--folds", "0,9", "--jobs", "1")
	if want := "accuracy 0.9000 ± 0.0000, balanced 0.5000, roc_auc 0.5000"; !strings.Contains(text, want) {
		t.Errorf("%q lacks %q", text, want)
	}
}

func TestTooFewClassesOrGraphsAreRefused(t *testing.T) {
	one := pairs(t, map[string]int{"only": 30})
	wantFailure(t, 1, []string{"cv", one}, "one class", `"only"`)
	wantFailure(t, 1, []string{"train", one, "--out", filepath.Join(t.TempDir(), "my.model")}, "one class", `"only"`)
	wantFailure(t, 1, []string{"cv", pairs(t, map[string]int{"common": 30, "rare": 9})}, `"rare"`, "9 graphs", "10 folds")
}
