package bench

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/graphnb/graphnb/gdc"
	"github.com/graphnb/graphnb/learn"
	"github.com/graphnb/graphnb/pfgnn"
)

const (
	recordFormat = 1
	mostRecord   = 64 << 20 // bytes of JSON
)

// Record is one run: one model, seed and fold. It holds no score, since those are computed from it.
type Record struct {
	Format   int            `json:"format"`
	Data     string         `json:"data"`
	Name     string         `json:"name"` // of its row in the tables
	Model    string         `json:"model"`
	Settings map[string]any `json:"settings"`           // all of them, defaults included
	Revision int            `json:"revision,omitempty"` // of the model's code; it rises when the same settings would train another model
	Seed     int            `json:"seed"`
	Fold     int            `json:"fold"`
	Backend  string         `json:"backend"`
	Hardware string         `json:"hardware"`
	Seconds  float64        `json:"seconds"` // with any compiling, and without training that an earlier run or process did

	Curve      []learn.Point `json:"curve,omitempty"`
	Classes    []string      `json:"classes,omitempty"`
	Targets    []string      `json:"targets,omitempty"`
	Deviations []float64     `json:"deviations,omitempty"` // of each target, over the training graphs
	Graphs     int           `json:"graphs"`               // how many were scored
	Truth      []int         `json:"truth,omitempty"`      // each one's place in Classes, in the order of the fold
	Tests      []Test        `json:"tests,omitempty"`

	Denoising *gdc.DenoisingLoss `json:"denoising,omitempty"` // on the validation graphs, for the diffusion paper's method; older records lack it

	Pairs []Pair `json:"pairs,omitempty"` // of an isomorphism test
}

// Test is the predictions of a run's model under one setting of inference.
type Test struct {
	Name          string      `json:"name"`
	Seconds       float64     `json:"seconds"`                 // shared by the numbers of orders that come from one scoring
	Predicted     []int       `json:"predicted,omitempty"`     // places in Classes; -1 for a declined graph
	Probabilities [][]float64 `json:"probabilities,omitempty"` // [graph][class], to five significant digits
	Errors        []float64   `json:"errors,omitempty"`        // each target's absolute error, summed over the graphs
	Squares       []float64   `json:"squares,omitempty"`       // likewise its squared error; older records lack it
}

// Pair is the comparison of two graphs, by their places in the data set.
type Pair struct {
	A        int           `json:"a"`
	B        int           `json:"b"`
	Category string        `json:"category,omitempty"` // their label, if they have the same
	Outcome  pfgnn.Outcome `json:"outcome"`
}

func (r *Record) test(name string) Test {
	if i := slices.IndexFunc(r.Tests, func(t Test) bool { return t.Name == name }); i >= 0 {
		return r.Tests[i]
	}
	return Test{}
}

// Score returns the protocol's measure for the test of that name, or NaN if there is no such test. It is the
// percentage of pairs distinguished, of ROC-AUC on molhiv, or else of accuracy; the RMSE on molesol; or the mean error in deviations.
func (r *Record) Score(name string) float64 {
	t, sum := r.test(name), 0.0
	switch {
	case r.Pairs != nil:
		return 100 * float64(count(r.Pairs, pfgnn.Distinguished)) / float64(len(r.Pairs))
	case t.Name == "":
		return math.NaN()
	case r.Data == molesol && len(t.Squares) == 1:
		return math.Sqrt(t.Squares[0] / float64(r.Graphs))
	case r.Targets != nil:
		for j, summed := range t.Errors {
			sum += summed / r.Deviations[j]
		}
		return sum / float64(r.Graphs*len(r.Targets))
	case r.Data == molhiv:
		values, positive := make([]float64, r.Graphs), make([]bool, r.Graphs)
		for i, class := range r.Truth {
			values[i], positive[i] = t.Probabilities[i][1], class == 1
		}
		return 100 * learn.ROCAUC(values, positive)
	}
	for i, class := range r.Truth {
		if t.Predicted[i] == class {
			sum++
		}
	}
	return 100 * sum / float64(r.Graphs)
}

func (r *Record) write(path string) error {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(zipped).Encode(r), zipped.Close(), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	return renameio.WriteFile(path, packed.Bytes(), 0o644, renameio.WithTempDir(filepath.Dir(path)))
}

func readRecord(folder fs.FS, path string) (*Record, error) {
	file, err := folder.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := &Record{}
	if err := r.read(file); err != nil {
		return nil, fmt.Errorf("the record %s cannot be read: %w", path, err)
	}
	return r, nil
}

func (r *Record) read(packed io.Reader) error {
	zipped, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	content, err := io.ReadAll(io.LimitReader(zipped, mostRecord+1))
	if err != nil {
		return err
	} else if len(content) > mostRecord {
		return fmt.Errorf("it unpacks to more than %d MB", mostRecord>>20)
	}
	err = json.Unmarshal(content, r)
	switch {
	case r.Format > recordFormat:
		return fmt.Errorf("its format is %d, and this release of graphnb reads up to %d", r.Format, recordFormat)
	case err != nil:
		return err
	case r.Format < 1 || !r.consistent():
		return errors.New("its parts do not match")
	}
	return nil
}

// consistent reports whether the record holds all that [Record.Score] takes for granted.
func (r *Record) consistent() bool {
	return !slices.ContainsFunc(r.Tests, func(t Test) bool {
		if r.Targets != nil {
			return len(t.Errors) != len(r.Targets) || len(r.Deviations) != len(r.Targets)
		}
		return len(r.Classes) < 2 || len(r.Truth) != r.Graphs || len(t.Predicted) != r.Graphs || len(t.Probabilities) != r.Graphs ||
			slices.ContainsFunc(t.Probabilities, func(row []float64) bool { return len(row) != len(r.Classes) })
	})
}
