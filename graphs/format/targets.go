package format

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphnb/graphnb/graphs"
)

// joinTargets reads a table like QM9's, whose header has a column mol_id, and gives
// each graph the row with its name. The other columns of numbers are regression targets.
func joinTargets(data *graphs.Dataset, f *file) error {
	t := targetTable{file: f, rows: map[string][]float64{}}
	if err := f.eachLine(t.addLine); err != nil {
		return err
	}
	var kept []int
	var ignored []string
	for i, c := range t.columns {
		switch {
		case i == t.id || c.name == "": // a column without a name is pandas' row index
		case !c.numeric:
			ignored = append(ignored, c.name)
		case c.err != nil:
			return c.err
		default:
			kept, data.Targets = append(kept, i), append(data.Targets, c.name)
		}
	}
	if len(kept) == 0 {
		return fmt.Errorf("%s has no header with a column mol_id, or no column of numbers below it", f.shown)
	}

	data.Task = graphs.Regression
	unused := maps.Clone(t.rows)
	for _, g := range data.Graphs {
		row, ok := t.rows[g.Name]
		if !ok {
			return fmt.Errorf("%s has no row for the molecule %q", f.shown, g.Name)
		}
		g.Target = make([]float64, len(kept))
		for i, column := range kept {
			g.Target[i] = row[column]
		}
		delete(unused, g.Name)
	}
	if len(unused) > 0 {
		data.Notes = append(data.Notes, fmt.Sprintf("Ignored %s of targets without a molecule.", counted(len(unused), "row")))
	}
	if len(ignored) > 0 {
		data.Notes = append(data.Notes, fmt.Sprintf("Ignored the table's columns without numbers: %s.", strings.Join(ignored, ", ")))
	}
	return nil
}

type targetTable struct {
	file      *file
	columns   []targetColumn // nil before the header
	id        int            // the place of mol_id
	separator byte           // the header's
	rows      map[string][]float64
	values    [][]byte // scratch
}

type targetColumn struct {
	name    string
	numeric bool  // some value begins like a number, so all must be numbers
	err     error // about the first that is not
}

func (t *targetTable) addLine(number int, line []byte) (err error) {
	if t.columns == nil {
		t.separator = separatorOf(line)
	}
	if t.values, err = splitAt(t.values[:0], line, t.separator); err != nil {
		return err
	}
	switch filled := filledWidth(t.values); {
	case filled == 0:
		return nil
	case t.columns == nil:
		return t.tryHeader(t.values[:filled])
	case filled > len(t.columns) || len(t.values) < len(t.columns):
		return ragged(line, filled, len(t.columns))
	}
	return t.addRow(number, t.values)
}

// tryHeader passes over a row without mol_id, such as a title.
func (t *targetTable) tryHeader(values [][]byte) error {
	t.id = slices.IndexFunc(values, func(value []byte) bool { return spelling(string(value)) == "molid" })
	if t.id < 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, value := range values {
		name := string(value)
		if name != "" && seen[name] {
			return fmt.Errorf("the header names a column twice: %s", quote(value))
		}
		t.columns, seen[name] = append(t.columns, targetColumn{name: name}), true
	}
	return nil
}

func (t *targetTable) addRow(number int, values [][]byte) error {
	id := string(values[t.id])
	if id == "" {
		return errors.New("its mol_id is empty")
	}
	if _, repeated := t.rows[id]; repeated {
		return fmt.Errorf("the molecule %s has a second row", quote(values[t.id]))
	}
	row := make([]float64, len(t.columns))
	for i := range t.columns {
		c := &t.columns[i]
		c.numeric = c.numeric || bytes.IndexAny(values[i], "0123456789+-−.") == 0
		if c.err == nil {
			if row[i], c.err = parseNumber(values[i]); c.err != nil {
				c.err = t.file.errorAt(number, fmt.Errorf("column %q: %w", c.name, c.err))
			}
		}
	}
	t.rows[id] = row
	return nil
}
