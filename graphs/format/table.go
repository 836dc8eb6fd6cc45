package format

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"

	"github.com/graphnb/graphnb/graphs"
)

// The TU and OGB formats are tables of plain values with no header, in which
// row i of one file describes the same node, edge or graph as row i of another.

// separatorOf returns the first of semicolon, comma, tab and space that a line has outside quotes.
func separatorOf(line []byte) byte {
	separator, quoted := byte(' '), false
	for _, c := range line {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ';':
			return c
		case c == ',', c == '\t' && separator == ' ':
			separator = c
		}
	}
	return separator
}

// splitRow appends the values of a line, whatever its separator.
func splitRow(values [][]byte, line []byte) ([][]byte, error) {
	return splitAt(values, line, separatorOf(line))
}

func splitAt(values [][]byte, line []byte, separator byte) ([][]byte, error) {
	if len(line) >= maxColumns && bytes.Count(line, []byte{separator}) >= maxColumns {
		return nil, fmt.Errorf("it has more than the limit of %d columns", maxColumns)
	}
	if bytes.IndexByte(line, '"') >= 0 {
		return splitQuoted(values, line, separator)
	}
	start := 0
	for end := 0; end <= len(line); end++ {
		if end == len(line) || line[end] == separator {
			if value := bytes.TrimSpace(line[start:end]); len(value) > 0 || separator != ' ' {
				values = append(values, value)
			}
			start = end + 1
		}
	}
	return values, nil
}

func splitQuoted(values [][]byte, line []byte, separator byte) ([][]byte, error) {
	reader := csv.NewReader(bytes.NewReader(bytes.Trim(line, " ")))
	reader.Comma, reader.TrimLeadingSpace = rune(separator), separator != '\t'
	record, err := reader.Read()
	if err != nil {
		return nil, fmt.Errorf("%s has a quote that is misplaced, or not closed on the same line", quote(line))
	}
	for _, value := range record {
		values = append(values, bytes.TrimSpace([]byte(value)))
	}
	return values, nil
}

// filledWidth is the number of values up to the last that is not empty.
func filledWidth(values [][]byte) int {
	n := len(values)
	for n > 0 && len(values[n-1]) == 0 {
		n--
	}
	return n
}

// eachRow calls visit with the values of each row that has any. All rows must
// have the given width, or the first one's if that is 0.
// It returns the line of the first empty row, or 0.
func (f *file) eachRow(width int, visit func(values [][]byte) error) (firstEmpty int, err error) {
	var values [][]byte
	err = f.eachLine(func(number int, line []byte) (err error) {
		if values, err = splitRow(values[:0], line); err != nil {
			return err
		}
		filled := filledWidth(values)
		if filled == 0 {
			if firstEmpty == 0 {
				firstEmpty = number
			}
			return nil
		}
		if width == 0 {
			width = filled
		}
		if filled > width || len(values) < width {
			return ragged(line, filled, width)
		}
		return visit(values[:width])
	})
	return firstEmpty, err
}

func ragged(line []byte, values, width int) error {
	return fmt.Errorf("%s has %s, but this file's rows have %d", quote(line), counted(values, "value"), width)
}

// extent is the number of rows that a table must have, and where that number comes from.
type extent struct {
	rows int // negative for any number
	noun string
	from *file
}

var anyRows = extent{rows: -1}

func (e extent) String() string {
	return fmt.Sprintf("%s has %s", e.from.name, counted(e.rows, e.noun))
}

func (e extent) exceeded() error {
	return fmt.Errorf("there are too many rows: %v, and this file takes one row for each, with no header", e)
}

func (e extent) missed(f *file, rows int) error {
	return fmt.Errorf("%s has %s, but %v", f.shown, counted(rows, "row"), e)
}

// readColumns reads a table as [column][row]. A nil file has no columns.
func readColumns[T any](f *file, width int, want extent, parse func([]byte) (T, error)) ([][]T, error) {
	if f == nil {
		return nil, nil
	}
	columns, rows := make([][]T, width), 0
	firstEmpty, err := f.eachRow(width, func(values [][]byte) error {
		if rows == want.rows {
			return want.exceeded()
		}
		if rows++; len(columns) == 0 {
			columns = make([][]T, len(values))
		}
		for i, value := range values {
			parsed, err := parse(value)
			if err != nil {
				return err
			}
			if n := len(columns[i]); n == cap(columns[i]) && want.rows > 0 {
				// The stated size is trusted only as far as the rows so far bear it out.
				columns[i] = slices.Grow(columns[i], min(want.rows-n, 7*n+1))
			}
			columns[i] = append(columns[i], parsed)
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case rows < want.rows && firstEmpty > 0:
		return nil, f.errorAt(firstEmpty, fmt.Errorf("the row is empty, and the file has only %s where %v", counted(rows, "row"), want))
	case rows < want.rows:
		return nil, want.missed(f, rows)
	}
	return columns, nil
}

// readFeatures reads the labels and attributes of all nodes or edges. Either file may be nil.
func readFeatures(labels, attributes *file, want extent) (features graphs.Features, err error) {
	if features.Labels, err = readColumns(labels, 0, want, vocabulary{}.label); err == nil {
		features.Attributes, err = readColumns(attributes, 0, want, parseNumber)
	}
	return features, err
}

// selectRows returns the features of one graph out of those of all.
func selectRows(all graphs.Features, rows []int32) graphs.Features {
	return graphs.Features{Labels: gather(all.Labels, rows), Attributes: gather(all.Attributes, rows)}
}

// sliceRows is selectRows for a range of rows, without copying them.
func sliceRows(all graphs.Features, from, to int) (part graphs.Features) {
	for _, column := range all.Labels {
		part.Labels = append(part.Labels, column[from:to:to])
	}
	for _, column := range all.Attributes {
		part.Attributes = append(part.Attributes, column[from:to:to])
	}
	return part
}

func gather[T any](columns [][]T, rows []int32) [][]T {
	if len(columns) == 0 {
		return nil
	}
	gathered, store := make([][]T, len(columns)), make([]T, len(columns)*len(rows))
	for c, column := range columns {
		gathered[c], store = store[:len(rows):len(rows)], store[len(rows):]
		for i, row := range rows {
			gathered[c][i] = column[row]
		}
	}
	return gathered
}

func columnsOf(features graphs.Features) graphs.Columns {
	return graphs.Columns{
		Labels:     numbered("label", len(features.Labels)),
		Attributes: numbered("attribute", len(features.Attributes)),
	}
}

// numbered names n columns: "label" if there is one, else "label_1", "label_2", ...
func numbered(name string, n int) []string {
	if n == 1 {
		return []string{name}
	}
	var names []string
	for i := range n {
		names = append(names, name+"_"+strconv.Itoa(i+1))
	}
	return names
}

// setTargets gives graph i row i of the columns.
func setTargets(data *graphs.Dataset, task graphs.Task, columns [][]float64) {
	data.Task, data.Targets = task, numbered("target", len(columns))
	for i, g := range data.Graphs {
		g.Target = make([]float64, len(columns))
		for c, column := range columns {
			g.Target[c] = column[i]
		}
	}
}
