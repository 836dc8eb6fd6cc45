package show

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

// page records what a notebook would be sent.
type page []*protocol.DisplayData

func record(t *testing.T) *page {
	p := new(page)
	display = func(data *protocol.DisplayData) { *p = append(*p, data) }
	t.Cleanup(func() { display = nil })
	return p
}

func (p page) html(i int) string { text, _ := p[i].Data[protocol.MIMETextHTML].(string); return text }
func (p page) png(i int) []byte  { data, _ := p[i].Data[protocol.MIMEImagePNG].([]byte); return data }

// captureStderr returns a function that reads what has been written to standard error.
func captureStderr(t *testing.T) func() string {
	file, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	old := os.Stderr
	os.Stderr = file
	t.Cleanup(func() { os.Stderr = old; file.Close() })
	return func() string { text, _ := os.ReadFile(file.Name()); return string(text) }
}

func decode(t *testing.T, data []byte) *image.Paletted {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture.(*image.Paletted)
}

// where returns the number of pixels close to a colour, and their bounds.
func where(picture *image.Paletted, want color.NRGBA) (count int, bounds image.Rectangle) {
	var near [256]bool
	for i, c := range picture.Palette {
		r, g, b, _ := c.RGBA()
		near[i] = math.Abs(float64(r>>8)-float64(want.R))+math.Abs(float64(g>>8)-float64(want.G))+math.Abs(float64(b>>8)-float64(want.B)) < 12
	}
	for i, index := range picture.Pix {
		if x, y := i%picture.Stride, i/picture.Stride; near[index] {
			count, bounds = count+1, bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return count, bounds
}

func cycle(nodes int) *graphs.Graph {
	g := &graphs.Graph{Nodes: nodes, Label: "a"}
	for v := range nodes {
		g.Edges = append(g.Edges, graphs.Edge{U: v, V: (v + 1) % nodes})
	}
	return g
}

func labelled(labels ...string) *graphs.Dataset {
	data := new(graphs.Dataset)
	for _, label := range labels {
		data.Graphs = append(data.Graphs, &graphs.Graph{Label: label})
	}
	return data
}

var (
	triangle = []*graphs.Graph{cycle(3)}
	classes  = []string{"a", "b"}
	curve    = []learn.Point{
		{Epoch: 1, TrainLoss: 3, ValidLoss: math.NaN()},
		{Epoch: 2, TrainLoss: 2, ValidLoss: 1, ValidScore: 0.7},
		{Epoch: 3, TrainLoss: 1, ValidLoss: 1, ValidScore: 0.9},
	}
)

func TestFiguresAreSmallRepeatableAndHoldTheirData(t *testing.T) {
	const awkward = "$\\frac{$ <b>\n\x00\xff図"
	two := []Series{{Name: awkward, Y: []float64{1, 2, math.Inf(1)}}, {Y: []float64{3, 3, 2}, Spread: []float64{1, 0, 1}}}
	for name, test := range map[string]struct {
		draw   func() error
		colors []color.NRGBA
	}{
		"lines": {func() error {
			return Lines(two, LogX(), LogY(), Markers(), Title(awkward), Axes(awkward, awkward), Reference(awkward, 2))
		}, palette[:2]},
		"one point":  {func() error { return Lines([]Series{{Y: []float64{0}}}) }, palette[:1]},
		"bars":       {func() error { return Bars([]string{awkward, "b", "c"}, two) }, palette[:2]},
		"histograms": {func() error { return Histograms(two) }, palette[:2]},
		"curve":      {func() error { return Curve(curve) }, []color.NRGBA{palette[0], palette[3]}},
		"reliability": {func() error {
			return Reliability(&graphs.Dataset{Graphs: triangle}, []learn.Prediction{{Label: "a", Probabilities: []float64{1, 0}}}, classes)
		}, palette[:1]},
		"graphs": {func() error {
			return Graphs([]*graphs.Graph{cycle(3), {}, {Nodes: 1, NodeNames: []string{awkward}}}, SameLayout(), NodeNames(),
				NodeColors([]string{"x", "y", "z"}), Highlight([]int{1}), EdgeWeights([]float64{-1, 0, 1}))
		}, append([]color.NRGBA{negative, positive}, palette[:3]...)},
		"node scores": {func() error { return Graphs(triangle, NodeScores([]float64{-1, 0, 1})) }, []color.NRGBA{negative, positive}},
		"adjacency":   {func() error { return Adjacency([]*graphs.Graph{cycle(5000), {}}) }, []color.NRGBA{darkest}},
		"matrices":    {func() error { return Matrices([][][]float64{{{-2, math.NaN(), 2}}, nil}) }, []color.NRGBA{negative, positive, muted}},
	} {
		t.Run(name, func(t *testing.T) {
			p := record(t)
			for range 2 {
				if err := test.draw(); err != nil {
					t.Fatal(err)
				}
			}
			if !bytes.Equal(p.png(0), p.png(1)) || len(p.png(0)) > 40<<10 {
				t.Errorf("drawn twice, it has %d and %d bytes; want the same small picture", len(p.png(0)), len(p.png(1)))
			}
			for _, c := range test.colors {
				if count, _ := where(decode(t, p.png(0)), c); count < 100 {
					t.Errorf("only %d pixels are %v", count, c)
				}
			}
		})
	}
}

func TestBarsAreAsTallAsTheirValues(t *testing.T) {
	p := record(t)
	Bars([]string{"g"}, []Series{{Y: []float64{1}}, {Y: []float64{4}}})
	_, short := where(decode(t, p.png(0)), palette[0])
	_, tall := where(decode(t, p.png(0)), palette[1])
	if ratio := float64(tall.Dy()) / float64(short.Dy()); math.Abs(ratio-4) > 0.1 || short.Max.X > tall.Min.X {
		t.Errorf("the bars of 1 and 4 cover %v and %v", short, tall)
	}
}

func TestMatricesHaveRowZeroAtTheTop(t *testing.T) {
	p := record(t)
	Matrices([][][]float64{{{0, 1}, {0, 0}}}, Size(100, 100), Range(0, 1))
	picture := decode(t, p.png(0))
	for cell, want := range map[image.Point]color.NRGBA{{0, 0}: paper, {1, 0}: darkest, {0, 1}: paper, {1, 1}: paper} {
		at := cell.Mul(50).Add(image.Pt(margin+25, margin+25)).Mul(density)
		if got := color.NRGBAModel.Convert(picture.At(at.X, at.Y)); got != want {
			t.Errorf("column %d of row %d is %v, want %v", cell.X, cell.Y, got, want)
		}
	}
}

func TestSameLayoutKeepsNodesInPlace(t *testing.T) {
	p := record(t)
	other := cycle(8).Permute([]int{3, 0, 5, 1, 7, 2, 6, 4})
	marked := []string{"b", "a", "a", "a", "a", "a", "a", "a"}
	Graphs([]*graphs.Graph{cycle(8), cycle(8)}, NodeColors(nil, marked))
	Graphs([]*graphs.Graph{cycle(8), other}, NodeColors(nil, marked), SameLayout())
	Graphs([]*graphs.Graph{cycle(8), other}, NodeColors(nil, marked))
	var corners []image.Point
	for i := range 3 {
		_, bounds := where(decode(t, p.png(i)), palette[1])
		corners = append(corners, bounds.Max) // the other corner is the legend's
	}
	if corners[0] != corners[1] || corners[0] == corners[2] {
		t.Errorf("node 0 is at %v in the first graph, %v with its layout and %v without", corners[0], corners[1], corners[2])
	}
}

// The layout of least stress for a cycle is a regular polygon.
func TestForceLayoutUntanglesACycle(t *testing.T) {
	g := cycle(24)
	points := forceLayout(g)
	for _, e := range g.Edges {
		radius, side := cmplx.Abs(points[e.U]), cmplx.Abs(points[e.U]-points[e.V])
		if math.Abs(radius-1) > 0.05 || math.Abs(side-2*math.Sin(math.Pi/24)) > 0.03 {
			t.Errorf("node %d is %.3f from the centre and %.3f from the next", e.U, radius, side)
		}
	}
}

func TestBinsHoldEveryValue(t *testing.T) {
	for _, test := range []struct{ values, want []float64 }{
		{[]float64{4, 4, 6, 4, math.NaN()}, []float64{0.75, 0, 0.25}},
		{[]float64{0.5, 0.5}, []float64{1}},
		{[]float64{0, 0.3, 0.99, 1}, []float64{0.25, 0, 0.25, 0, 0, 0, 0, 0.5}},
	} {
		b, err := fitBins([]Series{{Y: test.values}})
		if got := b.shares(test.values); err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%v: shares %v, %v; want %v", test.values, got, err, test.want)
		}
	}
}

func TestReliabilityBarsAreSharesOfTheScoredGraphs(t *testing.T) {
	p := record(t)
	sure, unsure := learn.Prediction{Label: "a", Probabilities: []float64{0.95, 0.05}}, learn.Prediction{Label: "a", Probabilities: []float64{0.55, 0.45}}
	Reliability(labelled("a", "b"), []learn.Prediction{sure, sure}, classes)
	Reliability(labelled("a", "b", "a", ""), []learn.Prediction{sure, unsure, {}, sure}, classes) // two are left out
	var heights [2]float64
	for i := range heights {
		picture := decode(t, p.png(i))
		clear(picture.Pix[:picture.Stride*density*(margin+lineHeight)]) // the legend
		_, bounds := where(picture, mix(palette[1], paper, 0.55))
		heights[i] = float64(bounds.Dy())
	}
	if !(math.Abs(heights[0]/heights[1]-2) < 0.05) {
		t.Errorf("the bars of all graphs and of half are %v pixels tall", heights)
	}
}

func TestTheFirstLowestValidationLossIsSelected(t *testing.T) {
	if all, diverged := selected(curve), selected(curve[:1]); all != 1 || diverged != -1 {
		t.Errorf("selected %d and %d, want 1 and -1", all, diverged)
	}
}

func TestTextStaysTextInHTML(t *testing.T) {
	p := record(t)
	const tag = "<script>&"
	Table([]string{tag}, [][]string{{tag}}, Title(tag), Note(tag))
	learn.Resolve(Live()).Progress(learn.Progress{Stage: tag})
	if got := p.html(0) + p.html(1); strings.Count(got, "&lt;script&gt;&amp;") != 5 || strings.Contains(got, "<script") {
		t.Errorf("not escaped five times: %s", got)
	}
}

func TestPredictionsOfTargetsAreCut(t *testing.T) {
	p := record(t)
	data := &graphs.Dataset{Task: graphs.Regression, Targets: []string{"mass"}, Graphs: []*graphs.Graph{{Target: []float64{12345.6}}, {}}}
	Predictions(data, []learn.Prediction{{Values: []float64{1.23456}}, {Values: []float64{777}}}, nil, Rows(1))
	for fragment, want := range map[string]bool{">mass<": true, ">1.235<": true, ">12346<": true, "first 1 of 2": true, "777": false} {
		if strings.Contains(p.html(0), fragment) != want {
			t.Errorf("holds %q: %v, in %s", fragment, !want, p.html(0))
		}
	}
}

func TestBadInputIsOneLineAndNoPanic(t *testing.T) {
	p, stderr := record(t), captureStderr(t)
	one := []Series{{Name: "s", Y: []float64{0}}}
	errs := map[string]error{
		"2 X values for 0":      Lines([]Series{{X: []float64{1, 2}}}),
		"no finite values":      Lines(nil),
		"logarithmic":           Lines(one, LogY()),
		"from 1 to 0":           Lines(one, Range(1, 0)),
		"cannot draw the range": Lines([]Series{{Y: []float64{-1e308, 1e308}}}),
		"too large":             Lines(one, Size(1e6, 1e6)),
		"nil pointer":           Lines(one, nil),
		"1 values for 2 groups": Bars(classes, one),
		"finite values to plot": Histograms(nil),
		"no points":             Curve(nil),
		"nothing to draw":       Graphs(nil),
		"graph 1 is nil":        Adjacency([]*graphs.Graph{nil}),
		"leaves its 1 nodes":    Graphs([]*graphs.Graph{{Nodes: 1, Edges: []graphs.Edge{{V: 1}}}}),
		"3 edges and 1 weights": Graphs(triangle, EdgeWeights([]float64{1})),
		"2 categories":          Graphs(triangle, NodeColors(classes)),
		"3 nodes and 1 scores":  Graphs(triangle, NodeScores([]float64{1})),
		"no node 3":             Graphs(triangle, Highlight([]int{3})),
		"first graph's layout":  Graphs([]*graphs.Graph{cycle(3), cycle(4)}, SameLayout()),
		"0 in row 1":            Matrices([][][]float64{{{1}, {}}}),
		"row 1 has 3 values":    Table(classes, [][]any{{1, 2, 3}}),
		"data set is nil":       Dataset(nil),
		"0 predictions for 1":   Predictions(&graphs.Dataset{Graphs: triangle}, nil, classes),
		"no graph has a label":  Confusion(labelled(""), []learn.Prediction{{Label: "a"}}, classes),
		"1 predictions for 2":   Confusion(labelled("a", "b"), []learn.Prediction{{}}, classes),
		"inside and outside":    ROC(labelled("a"), []learn.Prediction{{Probabilities: []float64{1, 0}}}, classes),
		"the probability NaN":   ROC(labelled("a"), []learn.Prediction{{Probabilities: []float64{math.NaN(), 0}}}, classes),
		"Audit: graph 1 is nil": Audit(t.Context(), &graphs.Dataset{Graphs: []*graphs.Graph{nil}}),
		"not among the classes": Reliability(&graphs.Dataset{Graphs: triangle}, []learn.Prediction{{Label: "c"}}, classes),
	}
	for want, err := range errs {
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(stderr(), err.Error()) {
			t.Errorf("got %v, want %q, also on standard error", err, want)
		}
	}
	if lines := strings.Count(stderr(), "\n"); lines != len(errs) || len(*p) > 0 {
		t.Errorf("%d lines and %d displays for %d errors", lines, len(*p), len(errs))
	}
}

func TestOutsideANotebookFiguresGoToFiles(t *testing.T) {
	stderr, named := captureStderr(t), filepath.Join(t.TempDir(), "new", "figure.png")
	t.Setenv("TMPDIR", t.TempDir())
	Graphs(triangle, SaveAs(named))
	Graphs(triangle)
	for _, path := range []string{named, strings.TrimSpace(strings.TrimPrefix(stderr(), "figure: "))} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if count, _ := where(decode(t, data), palette[0]); count == 0 {
			t.Errorf("%s shows no node", path)
		}
	}
}

// train reports 1,000 steps over one second of a false clock.
func train() {
	var clock time.Time
	l := &live{id: "id", now: func() time.Time { clock = clock.Add(time.Millisecond); return clock }}
	for done := 1; done <= 1000; done++ {
		l.report(learn.Progress{Stage: "training", Done: done, Total: 1000, Curve: curve[:done*len(curve)/1000], Fold: 2, Folds: 3})
	}
}

func TestLiveIsThrottledAndEndsOnTheLastState(t *testing.T) {
	p := record(t)
	train()
	last := map[string]int{}
	for i, data := range *p {
		last[data.DisplayID] = i
	}
	if len(*p) < 4 || len(*p) > 8 || len(last) != 2 {
		t.Fatalf("%d updates of %d displays, want a few of 2", len(*p), len(last))
	}
	if bar := p.html(last["id-bar"]); !strings.Contains(bar, "fold 2 of 3, training is done") {
		t.Errorf("the bar ends as %s", bar)
	}
	Curve(curve)
	if !bytes.Equal(p.png(last["id-curve"]), p.png(len(*p)-1)) {
		t.Error("the last figure is not that of the whole curve")
	}
}

func TestLiveOutsideANotebookWritesLines(t *testing.T) {
	stderr := captureStderr(t)
	train()
	if want := "fold 2 of 3, training: 1 of 1000\nfold 2 of 3, training is done\n"; stderr() != want {
		t.Errorf("wrote %q, want %q", stderr(), want)
	}
}
