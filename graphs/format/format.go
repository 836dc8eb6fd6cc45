// Package format reads data sets from files, and writes graphs as graph6.
//
// docs/data.md describes each format and the limits on what is read.
package format

import (
	"fmt"

	"github.com/graphnb/graphnb/graphs"
)

// Read reads the data set in a file, a folder or a zip archive. Names tell the
// format: TU, OGB, graph6, BREC's NumPy arrays, EXP or SDF. Any file may be gzipped.
//
// Self loops are dropped and repeated edges merged, and the set's Notes say so.
// An error is one line that names the file and, where there is one, the line.
func Read(path string) (*graphs.Dataset, error) {
	src, err := openSource(path)
	if err != nil {
		return nil, err
	}
	defer src.close()
	data, err := src.read()
	if err != nil {
		return nil, err
	}
	if len(data.Graphs) == 0 {
		return nil, fmt.Errorf("%s holds no graphs", path)
	}
	if err := data.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// reader is one format. It is handed the file that has one of its endings,
// and finds any others beside it.
type reader struct {
	endings []string // in lower case, without ".gz"
	read    func(*source, *file) (*graphs.Dataset, error)
}

var readers = []reader{
	{[]string{"_a.txt"}, readTU},
	{[]string{ogbNodeCounts}, readOGB},
	{[]string{".sdf", ".sd", ".mol"}, readSDF},
	{[]string{".g6", ".graph6"}, readGraph6},
	{[]string{".npy"}, readNPY},
	{[]string{"graphsat.txt"}, readEXP},
}

const knownFormats = "TU and OGB (a folder or .zip), graph6 (.g6), BREC (.npy), EXP (.txt) and SDF (.sdf)"

// read finds the one data set that the user meant.
func (s *source) read() (*graphs.Dataset, error) {
	for _, r := range readers {
		found := s.ending(r.endings)
		if len(found) > 1 {
			return nil, fmt.Errorf("%s holds several data sets, such as %s and %s: name one of these files", s.path, found[0].name, found[1].name)
		}
		if len(found) == 1 {
			return r.read(s, found[0])
		}
	}
	if s.alone && hasEnding(s.files[0].plainName(), ".txt") {
		data, err := readEXP(s, s.files[0])
		if err != nil {
			return nil, fmt.Errorf("%w (a .txt file is read in EXP's format; for a TU set, name its folder)", err)
		}
		return data, nil
	}
	return nil, fmt.Errorf("%s is not in a known format: these are %s", s.path, knownFormats)
}
