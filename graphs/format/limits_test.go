package format

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/graphnb/graphnb/internal/rng"
)

// allocated returns the bytes that work allocates, which bound its peak.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// repeated joins the pattern for each number below n.
func repeated(pattern string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, pattern, i)
	}
	return text.String()
}

// wantCheapRefusals is wantRefusals for paths, within 200 MB. The log has the times.
func wantCheapRefusals(t *testing.T, paths map[string]string) {
	t.Helper()
	for fragment, path := range paths {
		var err error
		start := time.Now()
		bytes := allocated(func() { _, err = Read(path) })
		t.Logf("%.2f s, %3d MB: %s", time.Since(start).Seconds(), bytes/1e6, fragment)
		if wantOneLine(t, err, fragment); bytes > 200e6 {
			t.Errorf("%s: allocated %d bytes", fragment, bytes)
		}
	}
}

func TestBombsAreRefusedBeforeTheyAreParsed(t *testing.T) {
	bomb, random := gzipped(strings.Repeat("@\n", 2<<20)), rng.New(0, "test")
	var noise strings.Builder // graphs of five nodes, which hardly compress
	for range 50_000 {
		fmt.Fprintf(&noise, "D%c%c\n", 63+random.IntN(64), 63+4*random.IntN(16))
	}
	large := strings.Repeat(bomb, 4) // gzip streams may be joined
	wantCheapRefusals(t, map[string]string{
		"late.g6.gz: it unpacks to more":   alone(t, "late.g6.gz", gzipped(noise.String())+strings.Repeat(bomb, 20)),
		"a.csv.gz: it unpacks to more":     alone(t, "a.csv.gz", large),
		"a.json.gz: it unpacks to more":    alone(t, "a.json.gz", large),
		"a.graphml.gz: it unpacks to more": alone(t, "a.graphml.gz", large),
		"a.sdf.gz: it unpacks to more":     alone(t, "a.sdf.gz", large),
		"a.npy.gz: it unpacks to more":     alone(t, "a.npy.gz", large),
		"a.txt.gz: it unpacks to more":     alone(t, "a.txt.gz", large),
		"3.json.gz: it unpacks to more":    files{"1.json.gz": bomb, "2.json.gz": bomb, "3.json.gz": bomb}.write(t),
		"b.g6.gz: it unpacks to more":      alone(t, "a.zip", files{"b.g6.gz": large}.zipped()),
	})
}

func TestValuesThatNoFileHoldsAreBounded(t *testing.T) {
	wide := strings.Repeat("1,", 2_000) + "1"
	wantCheapRefusals(t, map[string]string{
		"2001 feature columns for 100000 graphs": files{"T_A.txt": "", "T_graph_indicator.txt": "100000", "T_node_labels.txt": wide}.write(t),
		"2001 feature columns for 20001 graphs": files{"num-node-list.csv": "1" + strings.Repeat("\n0", 20_000),
			"num-edge-list.csv": strings.Repeat("0\n", 20_001), "edge.csv": "", "node-feat.csv": wide}.write(t),
		"5000 feature columns for 5000 graphs": files{"edges.csv": "graph,source,target" + repeated(",c%d", 5_000),
			"graphs.csv": "graph" + repeated("\n%d", 5_000)}.write(t),
		"a.json, line 1: the nodes leave out too many": alone(t, "a.json", `{"edges": [], "nodes": [`+repeated(`{"c%d": "a"},`, 10_000)+"{}]}"),
		"a.graphml, line 1: the nodes leave out too many": alone(t, "a.graphml",
			"<graphml>"+repeated(`<key id="%d" for="node"><default>a</default></key>`, 5_000)+"<graph>"+repeated(`<node id="%d"/>`, 10_000)),
		"nested deeper than the limit": alone(t, "a.graphml", "<graphml>"+strings.Repeat("<a>", 1e6)),
		"exceeded max depth":           alone(t, "a.json", strings.Repeat("[", 1e6)),
	})
}

func TestIDsAndHintsClaimNoNodes(t *testing.T) {
	for name, content := range map[string]string{
		"a.csv":     "source,target\n0,1000000000",
		"a.json":    `{"nodes": [{"id": 0}, {"id": 1000000000}], "edges": []}`,
		"a.graphml": `<graphml><graph parse.nodes="1000000000"><node id="0"/><node id="1000000000"/></graph></graphml>`,
	} {
		if nodes := mustRead(t, alone(t, name, content)).Graphs[0].Nodes; nodes != 2 {
			t.Errorf("%s has %d nodes", name, nodes)
		}
	}
}
