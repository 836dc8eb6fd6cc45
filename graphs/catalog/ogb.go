package catalog

import (
	"context"

	"github.com/graphnb/graphnb/graphs"
)

// ogb is one of the Open Graph Benchmark's molecule sets, with its scaffold split.
func ogb(name, archive string, want counts) loader {
	r := resource{
		path:     "ogb/ogbg_" + name + ".zip",
		unpacked: []string{"ogb/ogbg_" + name},
		address:  "http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download/" + archive + ".zip",
	}
	return func(ctx context.Context) (*graphs.Dataset, error) {
		return fetch(ctx, r, func(path string) (*graphs.Dataset, error) {
			data, err := want.read(path)
			if err != nil {
				return nil, err
			}
			return data, checkSplits(path, data, 1)
		})
	}
}
