package format

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphnb/graphnb/graphs"
)

// joinTargets reads a table like QM9's, whose header has a column mol_id, and gives
// each graph the row with its name. The other columns, but for smiles, are regression targets.
func joinTargets(data *graphs.Dataset, f *file) error {
	t := targetTable{rows: map[string][]float64{}}
	var values [][]byte
	err := f.eachLine(func(_ int, line []byte) (err error) {
		if values, err = splitRow(values[:0], line); err != nil {
			return err
		}
		switch filled := filledWidth(values); {
		case filled == 0:
			return nil
		case t.width == 0:
			return t.tryHeader(values[:filled])
		case filled > t.width || len(values) < t.width:
			return ragged(line, filled, t.width)
		}
		return t.addRow(values)
	})
	if err != nil {
		return err
	}
	if len(t.names) == 0 {
		return fmt.Errorf("%s has no header with a column mol_id and a target", f.shown)
	}
	unused := maps.Clone(t.rows)
	for _, g := range data.Graphs {
		row, ok := t.rows[g.Name]
		if !ok {
			return fmt.Errorf("%s has no row for the molecule %q", f.shown, g.Name)
		}
		g.Target = row
		delete(unused, g.Name)
	}
	data.Task, data.Targets = graphs.Regression, t.names
	if len(unused) > 0 {
		data.Notes = append(data.Notes, fmt.Sprintf("Ignored %s of targets without a molecule.", counted(len(unused), "row")))
	}
	return nil
}

type targetTable struct {
	width, id int      // the number of columns, 0 before the header, and the place of mol_id
	columns   []int    // the places of the targets
	names     []string // of the targets
	rows      map[string][]float64
}

var headerSpelling = strings.NewReplacer("_", "", " ", "", "-", "")

// tryHeader passes over a row without mol_id, such as a title.
func (t *targetTable) tryHeader(values [][]byte) error {
	is := func(value []byte, name string) bool {
		return strings.EqualFold(headerSpelling.Replace(string(value)), name)
	}
	if t.id = slices.IndexFunc(values, func(value []byte) bool { return is(value, "molid") }); t.id < 0 {
		return nil
	}
	t.width = len(values)
	for i, value := range values {
		if i != t.id && len(value) > 0 && !is(value, "smiles") { // a column without a name is pandas' row index
			t.columns, t.names = append(t.columns, i), append(t.names, string(value))
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(t.names)))) < len(t.names) {
		return errors.New("the header names a column twice")
	}
	return nil
}

func (t *targetTable) addRow(values [][]byte) (err error) {
	id := string(values[t.id])
	if _, repeated := t.rows[id]; repeated {
		return fmt.Errorf("the molecule %s has a second row", quote(values[t.id]))
	}
	row := make([]float64, len(t.columns))
	for i, column := range t.columns {
		if row[i], err = parseNumber(values[column]); err != nil {
			return fmt.Errorf("column %q: %w", t.names[i], err)
		}
	}
	t.rows[id] = row
	return nil
}
