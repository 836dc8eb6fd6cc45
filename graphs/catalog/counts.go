package catalog

import (
	"fmt"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/format"
)

// counts identifies a data set. A hash would not: publishers repack their archives.
type counts struct{ graphs, nodes, edges int }

func (c counts) String() string {
	return fmt.Sprintf("%d graphs, %d nodes and %d edges", c.graphs, c.nodes, c.edges)
}

// read reads a data set that must have these counts.
func (c counts) read(path string) (*graphs.Dataset, error) {
	data, err := format.Read(path)
	if err != nil {
		return nil, err
	}
	got := counts{graphs: len(data.Graphs)}
	for _, g := range data.Graphs {
		got.nodes += g.Nodes
		got.edges += len(g.Edges)
	}
	if got != c {
		return nil, fmt.Errorf("%s holds %v, but the published set has %v", path, got, c)
	}
	return data, nil
}

// checkSplits checks that the set has so many splits, each of which uses every graph once.
func checkSplits(path string, data *graphs.Dataset, want int) error {
	if len(data.Splits) != want {
		return fmt.Errorf("%s holds %d splits, but the published set has %d", path, len(data.Splits), want)
	}
	if _, err := data.Folds(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for i, s := range data.Splits {
		if used := len(s.Train) + len(s.Valid) + len(s.Test); used != len(data.Graphs) {
			return fmt.Errorf("%s: fold %d uses %d of the %d graphs", path, i, used, len(data.Graphs))
		}
	}
	return nil
}
