package catalog

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/format"
)

// tuName matches what could be the name of a TU set, and no path with a folder or an extension.
var tuName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

func tuArchive(name string) resource {
	return resource{
		path:     "tu/" + name + ".zip",
		unpacked: []string{"tu/" + name},
		address:  "https://www.chrsmrrs.com/graphkerneldatasets/" + name + ".zip",
	}
}

func knownTU(name string, want counts) loader {
	return func(ctx context.Context) (*graphs.Dataset, error) { return fetch(ctx, tuArchive(name), want.read) }
}

// otherTU loads a TU set whose counts are not known. The archive's checksums
// and the agreement between its files stand in for them.
func otherTU(ctx context.Context, name string, known []string) (*graphs.Dataset, error) {
	data, err := fetch(ctx, tuArchive(name), format.Read)
	if upper := strings.ToUpper(name); errors.Is(err, errNotFound) && upper != name {
		data, err = fetch(ctx, tuArchive(upper), format.Read) // most TU names are in capitals
	}
	if errors.Is(err, errNotFound) {
		return nil, fmt.Errorf("unknown data set %q: it is not a file, a TU set or one of %s", name, strings.Join(known, ", "))
	}
	if _, ok := errors.AsType[*downloadError](err); ok {
		return nil, fmt.Errorf("unknown data set %q: it is not a file or one of %s; if it is a TU set, %w", name, strings.Join(known, ", "), err)
	}
	return data, err
}

var imdbBinary = knownTU("IMDB-BINARY", counts{1_000, 19_773, 96_531})

func imdbBinaryDegree(ctx context.Context) (*graphs.Dataset, error) {
	data, err := imdbBinary(ctx)
	if err != nil {
		return nil, err
	}
	data.NodeColumns.Attributes = append(data.NodeColumns.Attributes, "degree")
	for _, g := range data.Graphs {
		column := make([]float64, g.Nodes)
		for v, degree := range g.Degrees() {
			column[v] = float64(degree)
		}
		g.NodeFeatures.Attributes = append(g.NodeFeatures.Attributes, column)
	}
	return data, nil
}

func proteins(ctx context.Context) (*graphs.Dataset, error) {
	data, err := knownTU("PROTEINS", counts{1_113, 43_471, 81_044})(ctx)
	if err != nil {
		return nil, err
	}
	data.NodeColumns.Attributes = nil
	for _, g := range data.Graphs {
		g.NodeFeatures.Attributes = nil
	}
	data.Notes = append(data.Notes, "Dropped the node attributes, since the protocol of Errica et al. uses the node labels only.")
	return data, nil
}

// withErricaFolds gives a set the ten folds of Errica et al. 2020.
func withErricaFolds(load loader, name string) loader {
	file := name + "_splits.json"
	folds := resource{
		path:    "splits/" + file,
		address: onGitHub("diningphil/gnn-comparison", "c524e97193e31195370efc2c3c344dd1d8f5c460", "data_splits/"+file),
	}
	return func(ctx context.Context) (*graphs.Dataset, error) {
		data, err := load(ctx)
		if err != nil {
			return nil, err
		}
		return fetch(ctx, folds, func(path string) (_ *graphs.Dataset, err error) {
			if data.Splits, err = format.ReadSplits(path); err != nil {
				return nil, err
			}
			return data, checkSplits(path, data, 10)
		})
	}
}
