package bench

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/learn"
)

// rightOn returns a record in which so many of ten graphs are classified rightly.
func rightOn(right int, tests ...string) *Record {
	r := &Record{Format: recordFormat, Classes: []string{"a", "b"}, Graphs: 10, Truth: make([]int, 10)}
	for _, name := range tests {
		predicted := slices.Concat(make([]int, right), slices.Repeat([]int{-1}, 10-right))
		r.Tests = append(r.Tests, Test{Name: name, Predicted: predicted, Probabilities: slices.Repeat([][]float64{{0.5, 0.5}}, 10)})
	}
	return r
}

func TestTable1IsComputedFromTheRecords(t *testing.T) {
	dir := t.TempDir()
	write := func(r run, right int) {
		Must(r, current(r, rightOn(right, plainTest)).write(filepath.Join(dir, r.path())))
	}
	for _, r := range ourDefaults(proteins).runs(CPU) {
		write(r, 6+r.seed+r.fold%2) // over the seeds, folds score 70 and 80 in turn
	}
	for _, r := range erricaBaseline("gin")(proteins).runs(CPU) {
		write(r, 7)
	}
	write(erricaBaseline("ecc")(proteins).runs(CPU)[0], 10)

	rows := Must(Must(Open(dir, CPU)).Tables("Table1"))[2].Rows
	for _, want := range [][]string{
		{"Our defaults", "75.0 ± 5.0", "", "", ""},
		{"GIN", "70.0 ± 0.0", "73.3 ± 4.0", "-3.3", "+5.0 ± 1.7"}, // the standard error is 5·√(10/9)/√10
		{"ECC", "1 of 10 runs", "72.3 ± 3.4", "", ""},
		{"The paper's method", "not run", "75.4 ± 3.4", "", ""},
	} {
		if !slices.ContainsFunc(rows, func(row []string) bool { return slices.Equal(row, want) }) {
			t.Errorf("no row %q in %q", want, rows)
		}
	}
}

func TestFiguresAverageTheFolds(t *testing.T) {
	results := &Results{profile: CPU, byPath: map[string]*Record{}}
	for _, r := range permuted("clf").runs(CPU) {
		record := rightOn(3+r.fold, approx.at(5))
		record.Curve = []learn.Point{{Epoch: 2, ValidScore: float64(r.fold) / 4}, {Epoch: 4}}[:1+r.fold%2]
		results.byPath[r.path()] = current(r, record)
	}
	list := Must(results.Figures("figures"))
	for i, want := range []Line{{"with permutations", []float64{2}, []float64{25}, nil}, {"L_CLF", []float64{5}, []float64{40}, nil}} {
		if got := list[i].Lines; len(got) != 1 || got[0].Name != want.Name || !slices.Equal(got[0].X, want.X) || !slices.Equal(got[0].Y, want.Y) {
			t.Errorf("%s has %v, want %v", list[i].Title, got, want)
		}
	}
	want := []string{"L_CLF", "approx, P = 5", "40.0 ± 8.2", "69.8 ± 5.10", "-29.8"} // 30, 40 and 50
	if got := Must(results.Tables("figures"))[0].Rows[8]; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Must(results.Tables("table2"))[1].Rows[8][2]; got != "3 of 10 runs" {
		t.Errorf("Table 2 shows %q for three folds", got)
	}
}

func TestTheSpeedUpNeedsEveryFold(t *testing.T) {
	results := &Results{profile: CPU, byPath: map[string]*Record{}}
	for i, r := range selection().runs(CPU) {
		results.byPath[r.path()] = current(r, &Record{Tests: []Test{{Name: "loss", Seconds: float64(1 + i)}, {Name: "ode", Seconds: 100}}})
		if got, want := results.speedUp().Rows[0][2], []string{"1 of 3 runs", "2 of 3 runs", "50"}[i]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheBarsOfTable1NeedEverySet(t *testing.T) {
	results := &Results{profile: CPU, byPath: map[string]*Record{}}
	for i, data := range realSets {
		for _, r := range erricaBaseline("gin")(data).runs(CPU) {
			results.byPath[r.path()] = current(r, rightOn(i+2*(r.fold%2), plainTest))
		}
	}
	for _, r := range ourDefaults(imdb).runs(CPU) {
		results.byPath[r.path()] = rightOn(5, plainTest)
	}
	want := []Line{
		{Name: "the paper", Y: []float64{70.5, 72.6, 75.4}, Spread: []float64{5.7, 2.1, 3.4}}, // its Table 1
		{Name: "GIN", Y: []float64{10, 20, 30}, Spread: []float64{10, 10, 10}},
	}
	if got := Must(results.Figures("table1"))[0].Lines; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheValidationScoreIsThatOfTheSelectedCheckpoints(t *testing.T) {
	results := &Results{profile: CPU, byPath: map[string]*Record{}}
	cell := func(table, row int) string { return Must(results.Tables("molecules"))[table].Rows[row][4] }
	for i, r := range molhivRows()[2].arm.runs(CPU) {
		curve := []learn.Point{{ValidLoss: 1, ValidScore: 0.5}, {ValidLoss: 2, ValidScore: 0.7 + float64(i)/10, Kept: true}}
		results.byPath[r.path()] = current(r, &Record{Curve: curve})
		if got, want := cell(0, 2), []string{"", "", "80.0 ± 8.2"}[i]; got != want {
			t.Errorf("molhiv with %d runs: got %q, want %q", i+1, got, want)
		}
	}
	r := qm9Rows()[0].arm.runs(CPU)[0]
	results.byPath[r.path()] = current(r, &Record{Curve: []learn.Point{{ValidLoss: 9}, {ValidLoss: 0.25, ValidScore: 3}, {ValidLoss: 8}}})
	if got := cell(1, 0); got != "0.2500" {
		t.Errorf("QM9: got %q", got)
	}
}

func TestMolhivIsScoredByROCAUC(t *testing.T) {
	r := &Record{Data: molhiv, Graphs: 3, Truth: []int{0, 0, 1},
		Tests: []Test{{Name: plainTest, Predicted: []int{0, 0, 0}, Probabilities: [][]float64{{0.9, 0.1}, {0.6, 0.4}, {0.7, 0.3}}}}}
	if got := r.Score(plainTest); got != 50 { // the positive outranks one of the two negatives
		t.Errorf("got %v", got)
	}
}

func TestEveryPublishedFigureIsShown(t *testing.T) {
	shown := 0
	for _, table := range Must((&Results{profile: CPU}).Tables()) {
		if strings.HasPrefix(table.Title, "Points of Figures") { // they repeat a part of Table 2
			continue
		}
		for _, row := range table.Rows {
			if len(row) != len(table.Header) {
				t.Errorf("%s: row %q under %q", table.Title, row, table.Header)
			}
			for i, cell := range row {
				if table.Header[i] == "Published" && cell != "" || strings.HasPrefix(cell, "(") {
					shown++
				}
			}
		}
	}
	if shown != len(publishedFigures()) {
		t.Errorf("%d of %d are shown", shown, len(publishedFigures()))
	}
}

// current marks a record as made by the code as it stands.
func current(r run, record *Record) *Record {
	v := Must(r.version())
	record.Settings, record.Revision = v.settings, v.revision
	return record
}

// A record may be stale only because its model's code has changed, or as one of the paper's method on crops.
// Any other under other settings must be run again at once.
func TestCommittedRecordsMatchTheirRuns(t *testing.T) {
	results := Must(Recorded())
	for _, r := range runsOf(experiments, CPU) {
		if record := results.byPath[r.path()]; record != nil && record.Revision == Must(r.version()).revision && !onCrops(r, record) && !Must(r.isRecorded("results")) {
			t.Errorf("%s was made under other settings: run it again", r.path())
		}
	}
	if files := Must(filepath.Glob("results/*/*/*.json.gz")); len(files) != len(results.byPath) {
		t.Errorf("%d files, of which %d belong to a run", len(files), len(results.byPath))
	}
}

func TestAMissingSettingHasItsZeroValue(t *testing.T) {
	for _, test := range []struct {
		arm     arm
		missing string
		current bool
	}{
		{ourDefaults(imdb), "degrees", false},
		{ourDefaults(imdb), "pretrain", true},      // it is 0
		{ourDefaults(imdb), "feature_prior", true}, // it is idle without attributes
		{ourDefaults(imdbDegree), "feature_prior", false},
		{paperMethod(imdb, "clf", approx), "degrees", true}, // the paper's method has no use for it
	} {
		r := test.arm.runs(CPU)[0]
		record := current(r, &Record{})
		delete(record.Settings, test.missing)
		if Must(r.version()).made(record) != test.current {
			t.Errorf("%s without %s: current is not %v", r, test.missing, test.current)
		}
	}
}

func TestThePaperProfileTrainsAllObjectivesAlike(t *testing.T) {
	under := func(objective string) map[string]any {
		return Must(paperMethod(imdb, objective, approx).runs(Paper)[0].version()).settings
	}
	for _, objective := range []string{"den", "sum"} {
		got := under(objective)
		for key, want := range under("clf") {
			if key != "objective" && key != "steps" && !reflect.DeepEqual(got[key], want) { // epochs overrules steps
				t.Errorf("%s is %v under %s, and %v under clf", key, got[key], objective, want)
			}
		}
	}
}

func TestTablesMarkStaleRecordsAndCrops(t *testing.T) {
	results := &Results{profile: CPU, byPath: map[string]*Record{}}
	for _, r := range slices.Concat(erricaBaseline("gin")(imdb).runs(CPU), paperMethod(imdb, "clf", approx).runs(CPU)) {
		results.byPath[r.path()] = current(r, rightOn(7, plainTest, approx.at(300)))
	}
	results.byPath[erricaBaseline("gin")(imdb).runs(CPU)[3].path()].Revision--
	results.byPath[paperMethod(imdb, "clf", approx).runs(CPU)[3].path()].Settings["crop"] = 32.0
	table := Must(results.Tables("table1"))[0]
	for _, want := range []string{"GIN 70.0 ± 0.0 †", paperRow + " 70.0 ± 0.0 ‡", "† Recorded with an earlier", "‡ Trained on crops"} {
		if !strings.Contains(fmt.Sprint(table), want) {
			t.Errorf("no %q in %v", want, table)
		}
	}
}

func TestFormat1StillOpens(t *testing.T) {
	r := Must(readRecord(os.DirFS("testdata"), "v1.json.gz"))
	if r.Data != kRegular || r.Settings["order"] != "random" || len(r.Curve) != 2 || len(r.test(approx.at(300)).Probabilities) != 8 || r.Hardware == "" {
		t.Errorf("got %+v", r)
	}
}

func TestDamagedRecordsAreNamed(t *testing.T) {
	packed := func(text string) []byte {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		Must(w.Write([]byte(text)))
		Must(w, w.Close())
		return out.Bytes()
	}
	whole := Must(os.ReadFile("testdata/v1.json.gz"))
	for want, content := range map[string][]byte{
		"unexpected EOF":  whole[:len(whole)-3],
		"invalid header":  []byte("plain text, and no gzip"),
		"its format is 2": packed(`{"format": 2, "tests": {}}`),
		"do not match":    packed(`{"format": 1, "classes": ["a", "b"], "graphs": 1, "truth": [0], "tests": [{"name": "test"}]}`),
	} {
		_, err := readRecord(fstest.MapFS{"bad.json.gz": {Data: content}}, "bad.json.gz")
		WantError(t, err, "bad.json.gz", want)
	}
}
