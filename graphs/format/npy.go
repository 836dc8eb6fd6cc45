package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/graphnb/graphnb/graphs"
)

// readNPY reads a NumPy array of graph6 strings, as BREC (Wang and Zhang 2024) has them, row by row.
func readNPY(_ *source, f *file) (*graphs.Dataset, error) {
	var codes []string
	err := f.use(func(r io.Reader) error {
		content, err := io.ReadAll(r)
		if err == nil {
			codes, err = decodeStrings(content)
		}
		if err != nil {
			return fileError(f.shown, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	data := &graphs.Dataset{Name: f.stem()}
	for i, code := range codes {
		g, err := decodeGraph6(trimGraph6([]byte(code)))
		if err != nil {
			return nil, fmt.Errorf("%s, string %d: %w", f.shown, i+1, err)
		}
		g.Name = strconv.Itoa(i + 1)
		data.Graphs = append(data.Graphs, g)
	}
	return data, nil
}

var stringType = regexp.MustCompile(`^'?[<>|=]?([SU])([1-9][0-9]{0,7})'?$`)

// decodeStrings checks what the header claims against the file's size, which package npy does not.
func decodeStrings(content []byte) (codes []string, err error) {
	defer func() {
		if recover() != nil { // package npy slices a malformed header out of range
			codes, err = nil, errors.New("its NumPy header is malformed")
		}
	}()
	if len(content) < 12 || !bytes.HasPrefix(content, npy.Magic[:]) {
		return nil, errors.New("it is not a NumPy array file")
	}
	if content[6] > 1 && int64(binary.LittleEndian.Uint32(content[8:])) > int64(len(content)) {
		return nil, io.ErrUnexpectedEOF
	}
	rest := bytes.NewReader(content)
	array, err := npy.NewReader(rest)
	if err != nil {
		return nil, errors.New("its NumPy header is malformed, or of a version above 2")
	}
	header := array.Header.Descr
	kind := stringType.FindStringSubmatch(header.Type)
	if kind == nil || len(header.Shape) > 2 {
		return nil, fmt.Errorf("it holds %d dimensions of type %s, but must hold one or two of graph6 strings, of type U or S", len(header.Shape), quote([]byte(strings.Trim(header.Type, "'"))))
	}
	width, _ := strconv.Atoi(kind[2]) // the pattern has checked it
	if kind[1] == "U" {
		width *= 4
	}
	count, room := 1, rest.Len()/width
	for _, n := range header.Shape {
		if n < 0 || count > 0 && n > room/count {
			return nil, io.ErrUnexpectedEOF
		}
		count *= n
	}
	if count*width != rest.Len() {
		return nil, fmt.Errorf("it has %d bytes of data, but its header announces %d", rest.Len(), count*width)
	}
	codes = make([]string, count)
	for i := range codes {
		at := i
		if header.Fortran && len(header.Shape) == 2 {
			at = i%header.Shape[0]*header.Shape[1] + i/header.Shape[0]
		}
		if err := array.Read(&codes[at]); err != nil {
			return nil, err
		}
	}
	return codes, nil
}
