package synth

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/rng"
)

// PlantedMotif returns a task whose explanation is known. It has count sparse
// connected graphs of 16 to 20 nodes, labelled "motif" and "random" in turn,
// and one stratified 80/10/10 split. The count must be even and at least 20.
//
// Each graph starts as a random tree with a few more edges. A "motif" graph
// gains a clique of cliqueSize nodes, from 4 to 8, and motifs[i] lists that
// clique's edges. The "random" graph after it has as many nodes and edges, with
// random edges in the clique's place, and motifs[i] is nil. Such a graph may hold
// a clique by chance, which is rare from size 5. Nodes are numbered at random.
func PlantedMotif(seed uint64, count, cliqueSize int) (data *graphs.Dataset, motifs [][]graphs.Edge, err error) {
	if count < 20 || count%2 == 1 {
		return nil, nil, fmt.Errorf("the planted motif task needs an even number of graphs, at least 20, not %d", count)
	}
	if cliqueSize < 4 || cliqueSize > 8 {
		return nil, nil, fmt.Errorf("the planted clique must have 4 to 8 nodes, not %d", cliqueSize)
	}
	data = &graphs.Dataset{Name: "planted-motif", Splits: []graphs.Split{splitPairs(count / 2)}}
	for pair := range count / 2 {
		random := rng.New(seed, "planted motif", uint64(pair))
		nodes := 16 + random.IntN(5)

		planted := randomTree(random, nodes)
		addRandomEdges(random, planted, nodes/4)
		motif := plantClique(random, planted, cliqueSize)
		plain := randomTree(random, nodes)
		addRandomEdges(random, plain, len(planted.Edges)-len(plain.Edges))

		planted.Label, plain.Label = "motif", "random"
		data.Graphs, motifs = append(data.Graphs, planted, plain), append(motifs, motif, nil)
	}
	for i, g := range data.Graphs {
		g.Name = strconv.Itoa(i + 1)
		sortEdges(g.Edges)
	}
	return data, motifs, nil
}

// randomTree attaches the nodes, in a random order, each to a random earlier one.
func randomTree(random *rand.Rand, nodes int) *graphs.Graph {
	g, order := &graphs.Graph{Nodes: nodes}, random.Perm(nodes)
	for i := 1; i < nodes; i++ {
		g.Edges = append(g.Edges, edge(order[i], order[random.IntN(i)]))
	}
	return g
}

func addRandomEdges(random *rand.Rand, g *graphs.Graph, count int) {
	free := nonEdges(g)
	for _, i := range random.Perm(len(free))[:count] {
		g.Edges = append(g.Edges, free[i])
	}
}

func plantClique(random *rand.Rand, g *graphs.Graph, size int) (clique []graphs.Edge) {
	members := random.Perm(g.Nodes)[:size]
	for i, u := range members {
		for _, v := range members[:i] {
			e := edge(u, v)
			if clique = append(clique, e); !slices.Contains(g.Edges, e) {
				g.Edges = append(g.Edges, e)
			}
		}
	}
	sortEdges(clique)
	return clique
}
