package report

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/graphnb/graphnb/bench"
	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/notebooks/show"
)

func ExampleTables() {
	Tables(bench.Table{Title: "Accuracy", Header: []string{"Model", "Ours"}, Rows: [][]string{{"GIN", "66.6"}}, Note: "In percent."})
	// Output:
	// Accuracy
	// Model  Ours
	// GIN    66.6
	// In percent.
}

func ExampleFigure_notRun() {
	Figure(bench.Figure{Title: "Figure 4"})
	// Output:
	// Figure 4
	// not run
}

func TestGroupsMakeBars(t *testing.T) {
	f := bench.Figure{Title: "title", X: "x", Y: "y", Lines: []bench.Line{{Name: "a", X: []float64{1, 3}, Y: []float64{2, 4}, Spread: []float64{1, 1}}}}
	series := []show.Series{{Name: "a", X: []float64{1, 3}, Y: []float64{2, 4}, Spread: []float64{1, 1}}}
	got, want := filepath.Join(t.TempDir(), "got.png"), filepath.Join(t.TempDir(), "want.png")
	options := []show.Option{show.Title("title"), show.Axes("x", "y"), show.SaveAs(want)}
	same := func(ours, theirs error) bool {
		return bytes.Equal(Must(os.ReadFile(Must(got, ours))), Must(os.ReadFile(Must(want, theirs))))
	}
	if !same(Figure(f, show.SaveAs(got)), show.Lines(series, options...)) {
		t.Error("without groups, it is not the lines")
	}
	f.Groups = []string{"left", "right"}
	if !same(Figure(f, show.SaveAs(got)), show.Bars(f.Groups, series, options...)) {
		t.Error("with groups, it is not the bars")
	}
}

func TestRerunShowsTheLiveRunBesideItsRecord(t *testing.T) {
	recorded := Must(bench.Recorded())
	WantError(t, Rerun(t.Context(), recorded, "csl", "bar"), "csl/bar.")
	if testing.Short() {
		t.Skip("trains")
	}
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("GRAPHNB_PROFILE", "smoke")
	stdout := os.Stdout
	os.Stdout = Must(os.Create("stdout"))
	err := Rerun(t.Context(), recorded, "csl", "gcn")
	os.Stdout.Close()
	os.Stdout = stdout
	// Message passing gives all ten classes one answer.
	if text := Must(os.ReadFile("stdout")); err != nil || !regexp.MustCompile(`\nlive +10 .*\nrecorded +10 `).Match(text) {
		t.Errorf("%v\n%s", err, text)
	}
}
