package catalog

import (
	"context"
	"fmt"
	"strconv"

	"github.com/graphnb/graphnb/graphs"
)

// The sets in this file measure which graphs a model can tell apart.

// sr25 is the 15 strongly regular graphs with parameters (25, 12, 5, 6), each a class of its own.
func sr25(ctx context.Context) (*graphs.Dataset, error) {
	data, err := fetch(ctx, resource{
		path:    "graph6/sr251256.g6",
		address: onGitHub("twitter-research/cwn", "c4ddd24e251929f934f8a2467da98fdba376864d", "datasets/SR_graphs/raw/sr251256.g6"),
	}, counts{15, 15 * 25, 15 * 150}.read)
	if err != nil {
		return nil, err
	}
	for i, g := range data.Graphs {
		g.Label = strconv.Itoa(i + 1)
	}
	return data, nil
}

// exp has ten contiguous folds. Each validates on the block after its test block, so pairs stay together.
func exp(ctx context.Context) (*graphs.Dataset, error) {
	data, err := fetch(ctx, resource{
		path:    "exp/GRAPHSAT.txt",
		address: onGitHub("ralphabb/GNN-RNI", "43c69c06462d3a165ba2b532d76cbc045fc767d7", "Data/EXP/GRAPHSAT.txt"),
	}, counts{1_200, 58_442, 72_530}.read)
	if err != nil {
		return nil, err
	}
	const folds = 10
	data.Splits = make([]graphs.Split, folds)
	for fold := range data.Splits {
		s := &data.Splits[fold]
		for i := range data.Graphs {
			switch i * folds / len(data.Graphs) {
			case fold:
				s.Test = append(s.Test, i)
			case (fold + 1) % folds:
				s.Valid = append(s.Valid, i)
			default:
				s.Train = append(s.Train, i)
			}
		}
	}
	return data, nil
}

// brecParts is in the order of BREC's own numbering of its pairs.
var brecParts = []struct {
	file, category string
	want           counts
}{
	{"basic", "basic", counts{120, 1_200, 2_698}},
	{"regular", "regular", counts{100, 976, 2_250}},
	{"str", "strongly-regular", counts{100, 2_964, 21_738}},
	{"extension", "extension", counts{200, 2_058, 4_490}},
	{"cfi", "cfi", counts{200, 16_348, 37_592}},
	{"4vtx", "4-vertex", counts{40, 2_520, 37_800}},
	{"dr", "distance-regular", counts{40, 1_738, 8_184}},
}

// brec has pair i as graphs 2i and 2i+1, named "ia" and "ib" and labelled with the pair's category.
func brec(ctx context.Context) (*graphs.Dataset, error) {
	data := &graphs.Dataset{Notes: []string{"Consecutive graphs are a pair to tell apart, and the label is the pair's category."}}
	for _, p := range brecParts {
		part, err := fetch(ctx, resource{
			path:    "brec/" + p.file + ".npy",
			address: onGitHub("GraphPKU/BREC", "966b5ed5c27bf6372ea081f90ef8c8b2a3342ebc", "customize/Data/raw/"+p.file+".npy"),
		}, p.want.read)
		if err != nil {
			return nil, err
		}
		for _, g := range part.Graphs {
			i := len(data.Graphs)
			g.Name, g.Label = fmt.Sprintf("%d%c", i/2, 'a'+i%2), p.category
			data.Graphs = append(data.Graphs, g)
		}
	}
	return data, nil
}
