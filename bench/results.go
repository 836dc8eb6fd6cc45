package bench

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/internal/settings"
)

//go:embed results
var recorded embed.FS

// Results holds the records of one profile.
type Results struct {
	profile Profile
	byPath  map[string]*Record
}

// Table is computed from records. Columns of published figures say so in their header.
type Table struct {
	Title  string     `json:"title"`
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"` // a score appears only when all its runs are recorded
	Note   string     `json:"note,omitempty"`
}

// Figure is computed from records.
type Figure struct {
	Title string `json:"title"`
	X     string `json:"x"` // the axes' labels
	Y     string `json:"y"`
	Lines []Line `json:"lines"` // those whose runs are all recorded
}

// Line is one curve of a [Figure].
type Line struct {
	Name string    `json:"name"`
	X    []float64 `json:"x"`
	Y    []float64 `json:"y"`
}

// Recorded returns the results that come with graphnb, under the [CPU] profile.
func Recorded() (*Results, error) {
	folder, _ := fs.Sub(recorded, "results") // a valid name
	return read(folder, CPU)
}

// Open reads the records that [Reproduce] has written to dir.
func Open(dir string, profile Profile) (*Results, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	results, err := read(os.DirFS(dir), profile)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return results, nil
}

func (p Profile) check() error { return settings.OneOf("profile", p, Smoke, CPU, Paper) }

func read(folder fs.FS, profile Profile) (*Results, error) {
	if err := profile.check(); err != nil {
		return nil, err
	}
	r := &Results{profile, map[string]*Record{}}
	for _, run := range runsOf(experiments, profile) {
		if record, err := readRecord(folder, run.path()); err == nil {
			r.byPath[run.path()] = record
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return r, nil
}

// Tables returns the tables of the named experiments, or of all.
func (r *Results) Tables(names ...string) (tables []Table, err error) {
	chosen, err := choose(names)
	for _, e := range chosen {
		tables = append(tables, e.tables(r)...)
	}
	return tables, err
}

// Figures returns the figures of the named experiments, or of all.
func (r *Results) Figures(names ...string) (list []Figure, err error) {
	chosen, err := choose(names)
	for _, e := range chosen {
		if e.figures != nil {
			list = append(list, e.figures(r)...)
		}
	}
	return list, err
}

// Records returns the records of the named experiments, or of all. The caller must not change them.
func (r *Results) Records(names ...string) ([]*Record, error) {
	chosen, err := choose(names)
	return r.found(runsOf(chosen, r.profile)), err
}

func (r *Results) records(a arm) []*Record { return r.found(a.runs(r.profile)) }

func (r *Results) found(runs []run) (records []*Record) {
	for _, run := range runs {
		if record := r.byPath[run.path()]; record != nil {
			records = append(records, record)
		}
	}
	return records
}

// scores is what an arm's runs scored in one test.
type scores struct {
	runs   []float64
	folds  []float64 // each one's mean over the seeds
	wanted int       // runs
	digits int
}

func (r *Results) scores(a arm, test string) scores {
	runs := a.runs(r.profile)
	last := runs[len(runs)-1]
	s := scores{wanted: len(runs), folds: make([]float64, last.fold+1), digits: 1}
	if a.data == qm9 {
		s.digits = 3
	}
	for _, run := range runs {
		if record := r.byPath[run.path()]; record != nil && !math.IsNaN(record.score(test)) {
			s.runs = append(s.runs, record.score(test))
			s.folds[run.fold] += record.score(test) / float64(last.seed+1)
		}
	}
	return s
}

func (s scores) complete() bool { return len(s.runs) == s.wanted }
func (s scores) mean() float64  { return stat.Mean(s.runs, nil) }

// String gives no figure for some of the runs, which would be a mean with folds dropped.
func (s scores) String() string {
	switch {
	case !s.complete():
		return notRun(len(s.runs), s.wanted)
	case len(s.folds) == 1:
		return fmt.Sprintf("%.*f", s.digits, s.mean())
	}
	return fmt.Sprintf("%.*f ± %.*f", s.digits, s.mean(), s.digits, stat.PopStdDev(s.folds, nil))
}

func notRun(done, wanted int) string {
	if done == 0 {
		return "not run"
	}
	return fmt.Sprintf("%d of %d runs", done, wanted)
}

// beside returns three cells: ours, the published figure, and the difference.
func (s scores) beside(q quoted) []string {
	cells := []string{s.String(), q.String(), ""}
	if value, err := strconv.ParseFloat(q.value, 64); err == nil && s.complete() {
		cells[2] = fmt.Sprintf("%+.*f", s.digits, s.mean()-value)
	}
	return slices.Clip(cells)
}
