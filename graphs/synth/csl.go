package synth

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/rng"
)

// Circulant returns G(nodes, skip): a cycle in which each node is also joined to
// the one skip places on. The skip must be from 2 to nodes-2.
// The graph is 4-regular, or 3-regular if the skip is half the cycle.
func Circulant(nodes, skip int) (*graphs.Graph, error) {
	if nodes < 4 || skip < 2 || skip > nodes-2 {
		return nil, fmt.Errorf("there is no circulant graph G(%d, %d): the skip must be from 2 to two below the node count", nodes, skip)
	}
	return circulant(nodes, skip), nil
}

func circulant(nodes, skip int) *graphs.Graph {
	g := &graphs.Graph{Name: fmt.Sprintf("G(%d,%d)", nodes, skip), Nodes: nodes}
	for v := range nodes {
		g.Edges = append(g.Edges, edge(v, (v+1)%nodes), edge(v, (v+skip)%nodes))
	}
	sortEdges(g.Edges)
	g.Edges = slices.Compact(g.Edges)
	return g
}

// CSL returns the circulant skip link set of Murphy et al. 2019: 15 random
// renumberings each of ten graphs G(41, skip), labelled with the skip.
// It has five stratified folds of 90, 30 and 30 graphs.
func CSL(seed uint64) *graphs.Dataset {
	const nodes, copies, folds = 41, 15, 5
	data := &graphs.Dataset{Name: "csl", Splits: make([]graphs.Split, folds)}
	for _, skip := range []int{2, 3, 4, 5, 6, 9, 11, 12, 13, 16} {
		for range copies {
			i := len(data.Graphs)
			g := circulant(nodes, skip).Permute(rng.New(seed, "csl", uint64(i)).Perm(nodes))
			g.Name, g.Label = strconv.Itoa(i+1), strconv.Itoa(skip)
			sortEdges(g.Edges)
			data.Graphs = append(data.Graphs, g)
		}
	}
	for fold := range data.Splits {
		s := &data.Splits[fold]
		for i := range data.Graphs {
			switch i % folds {
			case fold:
				s.Test = append(s.Test, i)
			case (fold + 1) % folds:
				s.Valid = append(s.Valid, i)
			default:
				s.Train = append(s.Train, i)
			}
		}
	}
	return data
}
