package format

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/internal/rng"
)

// DQc is the worked example in the format's specification.
var graph6Sample = files{"sample.g6": ">>graph6<<DQc\n?\n>>graph6<<@\n"}

func TestGraph6(t *testing.T) {
	wantDump(t, graph6Sample.write(t), `
classification [] {[] []} {[] []}
1 "" []: 5 {[] []} [{0 2} {1 3} {0 4} {3 4}] [][]
2 "" []: 0 {[] []} [] [][]
3 "" []: 1 {[] []} [] [][]`)
	var text strings.Builder
	if err := WriteGraph6(&text, mustRead(t, graph6Sample.write(t)).Graphs); err != nil || text.String() != "DQc\n?\n@\n" {
		t.Errorf("wrote %q, %v", text.String(), err)
	}
}

// gonum encodes and this package decodes, so each checks the other. The header grows at 63 nodes.
func TestGraph6RoundTrip(t *testing.T) {
	random := rng.New(0, "test")
	var want []*graphs.Graph
	for nodes := range 70 {
		g, _ := synth.ErdosRenyi(random, nodes, random.Float64())
		want = append(want, g)
	}
	var text strings.Builder
	if err := WriteGraph6(&text, want); err != nil {
		t.Fatal(err)
	}
	got := mustRead(t, alone(t, "random.g6", text.String())).Graphs
	for _, g := range got {
		slices.SortFunc(g.Edges, func(a, b graphs.Edge) int { return cmp.Or(a.U-b.U, a.V-b.V) })
	}
	if !slices.EqualFunc(got, want, sameEdges) {
		t.Error("the graphs changed")
	}
}

func TestGraph6Refuses(t *testing.T) {
	wantRefusals(t, map[string]files{
		`a.g6, line 2: "DQ" is not graph6`: {"a.g6": "Bw\nDQ\n"},
		`"D c" is not graph6`:              {"a.g6": "D c"},
		`"~" is not graph6`:                {"a.g6": "~"},
		"line 1: this is sparse6":          {"a.g6": ":Fa@x^"},
	})
	for fragment, g := range map[string]*graphs.Graph{
		"graph 2 is nil":       nil,
		"has a self loop":      {Nodes: 1, Edges: []graphs.Edge{{}}},
		"the limit for graph6": {Nodes: 1e9},
	} {
		var text strings.Builder
		wantOneLine(t, WriteGraph6(&text, []*graphs.Graph{{Nodes: 2}, g}), fragment)
		if text.Len() > 0 {
			t.Errorf("wrote %q before failing", text.String())
		}
	}
}

func FuzzGraph6(f *testing.F) { fuzzEach(f, graph6Sample) }
