package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asText decodes by the byte-order mark, if there is one.
func asText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// eachLine calls visit with each line and its number from 1, and adds the file
// and the number to its error. The line is valid only during the call.
func (f *file) eachLine(visit func(number int, line []byte) error) error {
	return f.use(func(r io.Reader) error {
		scanner := bufio.NewScanner(asText(r))
		scanner.Buffer(make([]byte, 16<<10), maxLine)
		scanner.Split(splitLines())
		number := 0
		for scanner.Scan() {
			if number++; number > maxCount {
				return fmt.Errorf("%s has more than the limit of %d lines", f.shown, maxCount)
			}
			if err := visit(number, scanner.Bytes()); err != nil {
				if scanner.Err() != nil {
					break // the line is bad because the file was cut short
				}
				return f.errorAt(number, err)
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			return f.errorAt(number+1, fmt.Errorf("it is longer than the limit of %d MiB", maxLine>>20))
		} else if err != nil {
			return fileError(f.shown, err)
		}
		return nil
	})
}

func (f *file) errorAt(line int, err error) error {
	return fmt.Errorf("%s, line %d: %w", f.shown, line, err)
}

// splitLines is like bufio.ScanLines, but a lone carriage return also ends a line,
// and a long line is not searched again from its start each time that it grows.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		end := searched
		for end < len(data) && data[end] != '\n' && data[end] != '\r' {
			end++
		}
		if rest := data[end:]; len(data) == 0 || !atEOF && (len(rest) == 0 || string(rest) == "\r") {
			searched = end
			return 0, nil, nil
		}
		searched, advance = 0, min(end+1, len(data))
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			advance++
		}
		return advance, data[:end], nil
	}
}

// quote shows a value in a message, cut to a readable length.
func quote(value []byte) string { return fmt.Sprintf("%.40q", value) }

// parseCount reads a count or an id, also in the form 3.0 or 3e+00 that NumPy writes.
func parseCount(value []byte) (int, error) {
	n, err := strconv.Atoi(string(value))
	if err != nil {
		x, err := strconv.ParseFloat(string(value), 64)
		if err != nil || x != math.Trunc(x) || math.IsInf(x, 0) {
			return 0, fmt.Errorf("%s is not a whole number", quote(value))
		}
		n = int(min(max(x, -1), maxCount+1))
	}
	if n < 0 {
		return 0, fmt.Errorf("%s is negative", quote(value))
	}
	if n > maxCount {
		return 0, fmt.Errorf("%s is above the limit of %d", quote(value), maxCount)
	}
	return n, nil
}

// parseNumber reads a finite number.
func parseNumber(value []byte) (float64, error) {
	x, err := strconv.ParseFloat(string(value), 64)
	switch {
	case len(value) == 0:
		return 0, errors.New("a value is empty")
	case err != nil && bytes.ContainsRune(value, ','):
		return 0, fmt.Errorf("%s is not a number: write it with a decimal point and no commas", quote(value))
	case err != nil || math.IsNaN(x) || math.IsInf(x, 0):
		return 0, fmt.Errorf("%s is not a finite number", quote(value))
	}
	return x, nil
}

// vocabulary makes equal labels share their bytes.
type vocabulary map[string]string

func (v vocabulary) label(value []byte) (string, error) {
	if len(value) == 0 {
		return "", errors.New("a label is empty")
	}
	label, ok := v[string(value)]
	if !ok {
		label = string(value)
		v[label] = label
	}
	return label, nil
}

// counted writes "1 edge" or "2 edges".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
