package format

import (
	"fmt"
	"path/filepath"
	"testing"
)

// ogbSample is a path, a single node and a single edge.
var ogbSample = files{
	"raw/num-node-list.csv":    "3\n1\n2\n",
	"raw/num-edge-list.csv":    "2\n0\n1\n",
	"raw/edge.csv":             "2,1\n0,1\n0,1\n",
	"raw/edge-feat.csv":        "1\n2\n0.5\n",
	"raw/node-feat.csv":        "1,0\n2,0\n3,0\n4,-1\n5,0\n6,0\n",
	"raw/graph-label.csv":      "0\n1\n0\n",
	"split/scaffold/train.csv": "2\n",
	"split/scaffold/valid.csv": "0\n",
	"split/scaffold/test.csv":  "1\n",
}

func TestOGB(t *testing.T) {
	folder := ogbSample.write(t)
	wantDump(t, folder, `
classification [] {[label_1 label_2] []} {[] [attribute]}
1 "0" []: 3 {[[1 2 3] [0 0 0]] []} [{0 1} {1 2}] [[2 1]][]
2 "1" []: 1 {[[4] [-1]] []} [] [[]][]
3 "0" []: 2 {[[5 6] [0 0]] []} [{0 1}] [[0.5]][]
{[2] [0] [1]}`)
	if raw := mustRead(t, filepath.Join(folder, "raw")); raw.Splits != nil || len(raw.Notes) != 1 {
		t.Errorf("the raw folder alone has splits %v and notes %q", raw.Splits, raw.Notes)
	}
}

func TestOGBTasks(t *testing.T) {
	for labels, want := range map[string]string{
		"0.0\n1.0\n1.0\n":  "classification 0[] 1[] 1[]",
		"0,\n1,\n0,\n":     "classification 0[] 1[] 0[]",
		"0\n7\n36\n":       "classification 0[] 7[] 36[]",
		"0.0\n7.0\n-1\n":   "regression [0] [7] [-1]",
		"0,1\n,\n1.0,\n":   "multi-label [0 1] [NaN NaN] [1 NaN]",
		"1\n\"\"\n0\n":     "multi-label [1] [NaN] [0]",
		"\n2.5\n\n":        "regression [NaN] [2.5] [NaN]",
		"1,2.5\n,3\n0,4\n": "regression [1 2.5] [NaN 3] [0 4]",
	} {
		data := mustRead(t, ogbSample.with("raw/graph-label.csv", labels).write(t))
		got := data.Task.String()
		for _, g := range data.Graphs {
			got += fmt.Sprint(" ", g.Label, g.Target)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", labels, got, want)
		}
	}
}

func TestOGBRefuses(t *testing.T) {
	wantRefusals(t, map[string]files{
		"raw/edge.csv is missing":                    ogbSample.without("raw/edge.csv"),
		"valid.csv is missing":                       ogbSample.without("split/scaffold/valid.csv"),
		"edge.csv, line 3: graph 3 has 2 nodes":      ogbSample.with("raw/edge.csv", "2,1\n0,1\n4,5\n"),
		"edge.csv, line 4: there are too many rows":  ogbSample.with("raw/edge.csv", "2,1\n0,1\n0,1\n0,1\n"),
		"edge.csv has 1 row, but":                    ogbSample.with("raw/edge.csv", "2,1\n"),
		"num-edge-list.csv has 2 rows, but":          ogbSample.with("raw/num-edge-list.csv", "2\n1\n"),
		"node-feat.csv, line 1: a value is empty":    ogbSample.with("raw/node-feat.csv", ",1\n"),
		"graph-label.csv has 2 rows, but":            ogbSample.with("raw/graph-label.csv", "0\n1\n"),
		"graph-label.csv, line 4: there are too":     ogbSample.with("raw/graph-label.csv", "0\n1\n0\n1\n"),
		`graph-label.csv, line 2: "1" has 1 value`:   ogbSample.with("raw/graph-label.csv", "0,1\n1\n"),
		`graph-label.csv, line 1: "inf" is not`:      ogbSample.with("raw/graph-label.csv", "inf\n"),
		"test.csv, line 1: there is no graph 3":      ogbSample.with("split/scaffold/test.csv", "3\n"),
		"test.csv, line 1: graph 2 is in the split ": ogbSample.with("split/scaffold/test.csv", "2\n"),
	})
}

func FuzzOGB(f *testing.F) { fuzzEach(f, ogbSample) }
