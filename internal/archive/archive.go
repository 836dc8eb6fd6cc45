// Package archive reads and writes the files that hold models and checkpoints:
// a zip of one JSON entry and flat float32 arrays in NumPy's .npy format.
package archive

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// Version is the format that this release writes. It reads this one and all earlier ones.
const Version = 1

const (
	headerEntry = "graphnb.json"
	maxHeader   = 64 << 20 // bytes of JSON

	// A file that another tool has zipped again may be compressed. An entry may then
	// unpack to unpackSlack + unpackRatio times the file's size.
	unpackSlack = 256 << 10
	unpackRatio = 10
)

type header struct {
	Format  int             `json:"format"`
	Kind    string          `json:"kind"`
	Content json.RawMessage `json:"content"`
}

// Write stores content as JSON beside the arrays, under a temporary name that it then
// renames. The same arguments give the same bytes.
func Write(path, kind string, content any, arrays map[string][]float32) error {
	if err := write(path, kind, content, arrays); err != nil {
		return fmt.Errorf("writing %s: %w", path, withoutPath(err))
	}
	return nil
}

func write(path, kind string, content any, arrays map[string][]float32) error {
	encoded, err := json.Marshal(content)
	if err != nil {
		return err
	}
	if len(encoded) > maxHeader-1024 {
		return fmt.Errorf("its description takes %d MB, and the limit is %d", len(encoded)>>20, maxHeader>>20)
	}
	file, err := create(path)
	if err != nil {
		return err
	}
	defer file.Cleanup()

	// Entries are not compressed. Weights hardly shrink, and this way no entry can be larger than the file.
	zipped := zip.NewWriter(file)
	entry, err := zipped.CreateHeader(&zip.FileHeader{Name: headerEntry})
	if err != nil {
		return err
	}
	if err := json.NewEncoder(entry).Encode(header{Version, kind, encoded}); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		if len(arrays[name]) == 0 {
			continue // npy would give it the shape of a scalar
		}
		if entry, err = zipped.CreateHeader(&zip.FileHeader{Name: name + ".npy"}); err != nil {
			return err
		}
		if err := npy.Write(entry, arrays[name]); err != nil {
			return err
		}
	}
	if err := zipped.Close(); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// withoutPath drops a file name from err, for callers that give the right one themselves.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// File is an open archive. Its errors name its path.
type File struct {
	Kind    string
	path    string
	size    uint64
	zipped  *zip.ReadCloser
	content json.RawMessage
}

// Open reads an archive's header. The caller must Close it.
func Open(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	f := &File{path: path, size: uint64(info.Size())}
	if f.zipped, err = zip.OpenReader(path); err != nil {
		return nil, f.Damaged(withoutPath(err))
	}
	var h header
	encoded, err := f.read(headerEntry, min(maxHeader, f.unpackLimit()))
	if err == nil {
		err = json.Unmarshal(encoded, &h)
	}
	switch {
	case err != nil:
		err = f.Damaged(err)
	case h.Format < 1:
		err = f.Damaged(errors.New("it has no format version"))
	case h.Format > Version:
		err = fmt.Errorf("%s has format version %d, and this graphnb reads up to %d: update graphnb", path, h.Format, Version)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	f.Kind, f.content = h.Kind, h.Content
	return f, nil
}

// Close releases the file.
func (f *File) Close() { _ = f.zipped.Close() }

// Damaged wraps a fault in the file's content.
func (f *File) Damaged(err error) error {
	return fmt.Errorf("%s is not a graphnb file, or is damaged: %w", f.path, err)
}

// Decode fills content from the JSON entry of an archive of the given kind.
func (f *File) Decode(kind string, content any) error {
	if f.Kind != kind {
		return fmt.Errorf("%s holds a %q, not a %q", f.path, f.Kind, kind)
	}
	if err := json.Unmarshal(f.content, content); err != nil {
		return f.Damaged(err)
	}
	return nil
}

// Array returns an array that must hold length finite numbers.
func (f *File) Array(name string, length int) ([]float32, error) {
	if length == 0 {
		return nil, nil
	}
	values, err := f.array(name+".npy", length)
	if err != nil {
		return nil, f.Damaged(fmt.Errorf("%s.npy: %w", name, err))
	}
	return values, nil
}

func (f *File) array(name string, length int) (values []float32, err error) {
	defer func() {
		if recover() != nil { // npy panics on some malformed headers
			values, err = nil, npy.ErrInvalidNumPyFormat
		}
	}()
	encoded, err := f.read(name, f.unpackLimit())
	if err != nil {
		return nil, err
	}
	// Version 2 of .npy, which we write, gives its header's length in 32 bits, and npy allocates that much unchecked.
	if len(encoded) < 12 || encoded[6] > 1 && int64(binary.LittleEndian.Uint32(encoded[8:])) > int64(len(encoded)) {
		return nil, io.ErrUnexpectedEOF
	}
	reader, err := npy.NewReader(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	if d := reader.Header.Descr; strings.Trim(d.Type, "'") != "<f4" || !slices.Equal(d.Shape, []int{length}) || length < 0 || length > len(encoded)/4 {
		return nil, fmt.Errorf("it holds %s%v in %d bytes, where %d float32 are expected", d.Type, d.Shape, len(encoded), length)
	}
	values = make([]float32, length)
	if err := reader.Read(&values); err != nil {
		return nil, err
	}
	if !Finite(values) {
		return nil, errors.New("it holds a value that is not finite")
	}
	return values, nil
}

func (f *File) unpackLimit() uint64 { return unpackSlack + unpackRatio*f.size }

// read returns an entry whose checksum is right. Package zip holds it to its declared size.
func (f *File) read(name string, limit uint64) ([]byte, error) {
	for _, entry := range f.zipped.File {
		if entry.Name != name {
			continue
		}
		if entry.UncompressedSize64 > limit {
			return nil, fmt.Errorf("it claims %d bytes for %s", entry.UncompressedSize64, name)
		}
		reader, err := entry.Open()
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		return io.ReadAll(reader)
	}
	return nil, fmt.Errorf("it has no entry %s", name)
}

// Finite reports whether values is free of NaN and infinities, as every stored array must be.
func Finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) })
}
