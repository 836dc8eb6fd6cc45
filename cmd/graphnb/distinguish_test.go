package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/pfgnn"
)

// hexagons writes a hexagon and two triangles, which colour refinement confuses, and then two numberings of the hexagon.
func hexagons(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "hexagons.g6")
	if err := os.WriteFile(path, []byte("EhEG\nEwCW\nEhEG\nEEh_\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDistinguishCountsPairs(t *testing.T) {
	path := hexagons(t)
	for flags, want := range map[string][2]int{"--set depth=1": {6, 3}, "--set depth=1 --pairs": {2, 1}, "--model GIN": {6, 0},
		"--model gine": {6, 0}, "--model ppgn --set width=8": {6, 3}} {
		stdout, stderr, status := call(t, append([]string{"distinguish", path, "--set", "layers=2", "--json"}, strings.Fields(flags)...)...)
		var got map[string]any
		if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 0 {
			t.Fatalf("%s: status %d, %v: %s", flags, status, err, stderr)
		}
		if got["pairs"] != float64(want[0]) || got["distinguished"] != float64(want[1]) || got["control_failures"] != 0.0 {
			t.Errorf("%s: %s", flags, stdout)
		}
	}
}

func TestDistinguishReportsByCategory(t *testing.T) {
	data := &graphs.Dataset{Graphs: []*graphs.Graph{{Label: "easy"}, {Label: "easy"}, {Label: "hard"}, {Label: "hard"}}}
	var report distinguishReport
	report.count(data, []pfgnn.Pair{{A: 0, B: 1, Outcome: pfgnn.Distinguished, Gap: 0.5}, {A: 2, B: 3, Outcome: pfgnn.Refused}, {A: 2, B: 3, Outcome: pfgnn.ControlFailure, Control: 0.25}})
	var out strings.Builder
	_ = report.print(&out)
	if want := "easy 1 1 0 0 5.0e-01 0.0e+00 hard 2 0 1 1 0.0e+00 2.5e-01 all 3 1 1 1"; !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
		t.Error(out.String())
	}
}

func TestDistinguishRefusals(t *testing.T) {
	path := hexagons(t)
	wantFailure(t, 2, []string{"distinguish", path, "--model", "gdc"}, "pfgnn", "gat")
	wantFailure(t, 2, []string{"distinguish", path, "--model", "gin", "--set", "depth=1"}, "depth", "layers")
	wantFailure(t, 2, []string{"distinguish", path, "--rule", "guess"}, "hotelling")
	wantFailure(t, 2, []string{"distinguish", path, "--set", "paths=some"}, "distinct")
	wantFailure(t, 1, []string{"distinguish", path, "--set", "depth=8", "--set", "max_work=1000"}, "1.67962e+06 paths")
}
