package format

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/internal/rng"
)

// weightedSet has graphs of 20 nodes and about 38 edges, with a number on each edge.
func weightedSet(count int) *graphs.Dataset {
	random := rng.New(0, "test")
	data := &graphs.Dataset{EdgeColumns: graphs.Columns{Attributes: []string{"weight"}}}
	for i := range count {
		g, _ := synth.ErdosRenyi(random, 20, 0.2)
		weights := make([]float64, len(g.Edges))
		for e := range weights {
			weights[e] = float64(random.IntN(1e5)) / 100
		}
		g.Label, g.EdgeFeatures.Attributes = fmt.Sprint(i%2), [][]float64{weights}
		data.Graphs = append(data.Graphs, g)
	}
	return data
}

// save is Write, and also writes a weightedSet as GraphML.
func save(path string, data *graphs.Dataset) error {
	if filepath.Ext(path) != ".graphml" {
		return Write(path, data)
	}
	var text strings.Builder
	text.WriteString(`<graphml><key id="label" for="graph"/><key id="weight" for="edge" attr.type="double"/>`)
	for _, g := range data.Graphs {
		fmt.Fprintf(&text, "<graph><data key='label'>%s</data>\n", g.Label)
		for v := range g.Nodes {
			fmt.Fprintf(&text, "<node id='%d'/>\n", v)
		}
		for i, e := range g.Edges {
			fmt.Fprintf(&text, "<edge source='%d' target='%d'><data key='weight'>%v</data></edge>\n", e.U, e.V, g.EdgeFeatures.Attributes[0][i])
		}
		text.WriteString("</graph>\n")
	}
	return os.WriteFile(path, []byte(text.String()+"</graphml>"), 0o644)
}

// BenchmarkTenTimesTheGraphs reports what reading 10,000 graphs costs, as a multiple of what 1,000 do.
// Times are the least of all rounds. Memory is what is allocated, whether it is kept or not.
func BenchmarkTenTimesTheGraphs(b *testing.B) {
	for _, name := range []string{"a.csv", "folder", "a.json", "a.graphml", "a.g6"} {
		b.Run(name, func(b *testing.B) {
			var paths [2]string
			for i, count := range []int{1_000, 10_000} {
				paths[i] = filepath.Join(b.TempDir(), name)
				if err := save(paths[i], weightedSet(count)); err != nil {
					b.Fatal(err)
				}
			}
			var seconds [2][]float64
			var bytes [2]uint64
			for b.Loop() {
				for i, path := range paths {
					runtime.GC()
					start := time.Now()
					bytes[i] = allocated(func() { mustRead(b, path) })
					seconds[i] = append(seconds[i], time.Since(start).Seconds())
				}
			}
			b.ReportMetric(slices.Min(seconds[1])/slices.Min(seconds[0]), "time-ratio")
			b.ReportMetric(float64(bytes[1])/float64(bytes[0]), "memory-ratio")
			b.ReportMetric(slices.Min(seconds[1]), "s/10000")
		})
	}
}
