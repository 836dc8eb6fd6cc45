package format

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/internal/rng"
)

// awkward is text that a spreadsheet or a reader might take for something else.
var awkward = []string{"<b>", "=1+1", "'=x", "'", "-1", "+a", "@", "007", "1,5", "2.50", "NA", "a;b", `say "hi"`, "two\n\nlines",
	"größe", "label", "source", "id", "Weight", "weight", "x:number", "type", "directed", "class", "plain"}

// randomSet has at least one node and one edge, since JSON names a column only beside a value.
func randomSet(random *rand.Rand, nodeFeatures bool) *graphs.Dataset {
	words := func(n int) (picked []string) {
		for _, i := range random.Perm(len(awkward))[:n] {
			picked = append(picked, awkward[i])
		}
		return picked
	}
	features := func(names graphs.Columns, rows int) (f graphs.Features) {
		for range names.Labels {
			f.Labels = append(f.Labels, words(rows))
		}
		for range names.Attributes {
			column := make([]float64, rows)
			for i := range column {
				column[i] = random.NormFloat64() * math.Pow(10, float64(random.IntN(40)-20))
			}
			f.Attributes = append(f.Attributes, column)
		}
		return f
	}
	data := &graphs.Dataset{Task: graphs.Task(random.IntN(3)), EdgeColumns: graphs.Columns{Labels: words(random.IntN(3)), Attributes: words(random.IntN(3))}}
	if nodeFeatures {
		data.NodeColumns = graphs.Columns{Labels: words(random.IntN(3)), Attributes: words(random.IntN(3))}
	}
	if data.Task != graphs.Classification {
		data.Targets = words(1 + random.IntN(2))
	}
	for i, name := range words(5) {
		g, _ := synth.ErdosRenyi(random, random.IntN(6), random.Float64())
		if i == 0 {
			g, _ = synth.ErdosRenyi(random, 2, 1)
		}
		g.Name, g.NodeNames = name, words(g.Nodes)
		g.NodeFeatures, g.EdgeFeatures = features(data.NodeColumns, g.Nodes), features(data.EdgeColumns, len(g.Edges))
		if data.Task == graphs.Classification {
			g.Label = words(1)[0]
		}
		for t := range data.Targets {
			g.Target = append(g.Target, []float64{0, 1, math.NaN()}[random.IntN(2+t)])
		}
		data.Graphs = append(data.Graphs, g)
	}
	return data
}

// inFull shows all of a set, with the nodes of each graph in the order of their names if sorted is set.
func inFull(data *graphs.Dataset, sorted bool) string {
	text := fmt.Sprintf("%v %q %q %q", data.Task, data.Targets, data.NodeColumns, data.EdgeColumns)
	for _, g := range data.Graphs {
		names := slices.Clone(g.NodeNames)
		if sorted {
			slices.Sort(names)
		}
		var edges []string
		for i, e := range g.Edges {
			u, v := g.NodeNames[e.U], g.NodeNames[e.V]
			edges = append(edges, fmt.Sprintf("%q %q %v", min(u, v), max(u, v), sliceRows(g.EdgeFeatures, i, i+1)))
		}
		slices.Sort(edges)
		text += fmt.Sprintf("\n%q %q %v %q %v %v", g.Name, g.Label, g.Target, names, g.NodeFeatures, edges)
	}
	return text
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	folder := t.TempDir()
	for seed := range uint64(60) {
		for name, isList := range map[string]bool{"folder": false, "a.json": false, "a.JSON.gz": false, "a.csv": true, "a.tsv.gz": true} {
			want, path := randomSet(rng.New(seed, "test"), !isList), filepath.Join(folder, name)
			if err := Write(path, want); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if got := inFull(mustRead(t, path), isList); got != inFull(want, isList) {
				t.Fatalf("seed %d, %s: got\n%s\nwant\n%s", seed, name, got, inFull(want, isList))
			}
		}
	}
}

func pair() *graphs.Dataset {
	return &graphs.Dataset{
		EdgeColumns: graphs.Columns{Labels: []string{"order"}, Attributes: []string{"weight"}},
		Graphs: []*graphs.Graph{{Nodes: 3, Edges: []graphs.Edge{{U: 0, V: 1}}, Label: "=1+1",
			EdgeFeatures: graphs.Features{Labels: [][]string{{"2"}}, Attributes: [][]float64{{-0.5}}}}},
	}
}

// NetworkX 3.6's node_link_graph and from_graph6_bytes read these forms.
func TestWrittenText(t *testing.T) {
	for name, want := range map[string]string{
		"a.csv": "graph,source,target,order:category,weight,label\n1,0,1,2,-0.5,'=1+1\n1,2,,,,'=1+1\n",
		"a.g6":  "B_\n",
		"a.json": `[
{"directed": false, "multigraph": false, "graph": {"name": "1", "label": "=1+1"}, "nodes": [{"id": 0}, {"id": 1}, {"id": 2}], "edges": [{"source": 0, "target": 1, "order": "2", "weight": -0.5}]}
]
`} {
		path := filepath.Join(t.TempDir(), name)
		err := Write(path, pair())
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s: wrote %s, %v", name, got, err)
		}
	}
}

func TestARefusedWriteLeavesTheOldFiles(t *testing.T) {
	old := csvSample.with("a.csv", "old", "a.json", "old")
	folder := old.write(t)
	for fragment, c := range map[string]struct {
		name   string
		change func(*graphs.Dataset, *graphs.Graph)
	}{
		"would not keep the spaces": {"", func(_ *graphs.Dataset, g *graphs.Graph) { g.EdgeFeatures.Labels[0][0] = " 2" }},
		"for the graph's class":     {"", func(d *graphs.Dataset, _ *graphs.Graph) { d.EdgeColumns.Labels[0] = "graph_label" }},
		"two graphs are named":      {"", func(d *graphs.Dataset, g *graphs.Graph) { g.Name, d.Graphs = "g", append(d.Graphs, g) }},
		"or not its own":            {"a.json", func(_ *graphs.Dataset, g *graphs.Graph) { g.NodeNames = []string{"1", "2", "1.0"} }},
		"is not text in UTF-8":      {"a.json", func(_ *graphs.Dataset, g *graphs.Graph) { g.Label = "\xe9" }},
		"has a self loop":           {"a.csv", func(_ *graphs.Dataset, g *graphs.Graph) { g.Edges[0].V = 0 }},
		"no room for node features": {"a.csv", func(d *graphs.Dataset, g *graphs.Graph) {
			d.NodeColumns.Attributes, g.NodeFeatures.Attributes = []string{"x"}, [][]float64{{1, 2, 3}}
		}},
		"the ending must be":         {"a.xlsx", func(*graphs.Dataset, *graphs.Graph) {}},
		"absent/a.csv: no such file": {"absent/a.csv", func(*graphs.Dataset, *graphs.Graph) {}},
	} {
		data := pair()
		c.change(data, data.Graphs[0])
		wantOneLine(t, Write(filepath.Join(folder, c.name), data), fragment)
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if got, _ := os.ReadFile(filepath.Join(folder, entry.Name())); string(got) != old[entry.Name()] || strings.HasPrefix(entry.Name(), ".") {
			t.Errorf("%s holds %q", entry.Name(), got)
		}
	}
}
