package gdc

import (
	"math/rand/v2"
	"slices"

	"github.com/graphnb/graphnb/graphs"
)

// cropByData, as Config.Crop, leaves the size to [cropFor].
const cropByData = -1

// cropFor chooses a crop for the training graphs. The larger one classifies better, and costs
// four times as much for each graph that fills it, so it is taken only where many graphs gain.
func cropFor(data *graphs.Dataset) int {
	const small, large = 32, 64
	cut := 0
	for _, g := range data.Graphs {
		if g.Nodes > small {
			cut++
		}
	}
	if 5*cut > len(data.Graphs) {
		return large
	}
	return small
}

// crop returns how many nodes of a larger graph the model sees, or 0 for all.
func (m *Model) crop() int {
	if m.config.Crop == cropByData {
		return m.learnt.Crop
	}
	return m.config.Crop
}

// cropped keeps two of an order's aligned runs of crop/2 nodes. Their matrix
// holds blocks from on and off the diagonal, as the whole one does.
func cropped(nodes []int, crop int, r *rand.Rand) []int {
	if crop == 0 || len(nodes) <= crop {
		return nodes
	}
	runs := slices.Collect(slices.Chunk(nodes, crop/2))
	chosen := r.Perm(len(runs))[:2]
	return slices.Concat(runs[slices.Min(chosen)], runs[slices.Max(chosen)])
}
