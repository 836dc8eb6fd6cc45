// Package synth generates graphs and data sets. The same seed gives the same result.
package synth

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/graphnb/graphnb/graphs"
)

// ErdosRenyi returns a graph in which each pair of nodes is joined with
// probability p, in time linear in its size.
func ErdosRenyi(random *rand.Rand, nodes int, p float64) (*graphs.Graph, error) {
	if nodes < 0 || !(p >= 0 && p <= 1) {
		return nil, fmt.Errorf("no random graph has %d nodes and edge probability %v", nodes, p)
	}
	g := &graphs.Graph{Nodes: nodes}
	if p == 0 {
		return g, nil
	}
	// The gaps between edges are geometric (Batagelj and Brandes 2005).
	for u, v := -1, 1; v < nodes; {
		gap := random.ExpFloat64() / -math.Log1p(-p)
		u += 1 + int(min(gap, float64(nodes)*float64(nodes)))
		for u >= v && v < nodes {
			u, v = u-v, v+1
		}
		if v < nodes {
			g.Edges = append(g.Edges, graphs.Edge{U: u, V: v})
		}
	}
	sortEdges(g.Edges)
	return g, nil
}

// Regular returns a random graph in which every node has the given degree.
// It follows Steger and Wormald 1999, whose graphs are asymptotically uniform
// for small degrees. The graph need not be connected.
func Regular(random *rand.Rand, nodes, degree int) (*graphs.Graph, error) {
	if degree < 0 || degree >= nodes || nodes%2 == 1 && degree%2 == 1 {
		return nil, fmt.Errorf("no graph of %d nodes is %d-regular: the degree must be from 0 to one below the node count, and one of the two even", nodes, degree)
	}
	return regular(random, nodes, degree), nil
}

func regular(random *rand.Rand, nodes, degree int) *graphs.Graph {
	if 2*degree >= nodes { // pairing rarely completes a dense graph
		return &graphs.Graph{Nodes: nodes, Edges: nonEdges(regular(random, nodes, nodes-1-degree))}
	}
	for {
		if edges, ok := pairStubs(random, nodes, degree); ok {
			sortEdges(edges)
			return &graphs.Graph{Nodes: nodes, Edges: edges}
		}
	}
}

// pairStubs joins random pairs of free edge ends, and gives up when those left seem not to fit.
func pairStubs(random *rand.Rand, nodes, degree int) (edges []graphs.Edge, ok bool) {
	stubs := make([]int, nodes*degree)
	for i := range stubs {
		stubs[i] = i % nodes
	}
	joined := map[graphs.Edge]bool{}
	for misses := 0; len(stubs) > 0; {
		n := len(stubs)
		for last := n - 1; last >= n-2; last-- {
			i := random.IntN(last + 1)
			stubs[i], stubs[last] = stubs[last], stubs[i]
		}
		e := edge(stubs[n-1], stubs[n-2])
		if e.U != e.V && !joined[e] {
			edges, joined[e], stubs, misses = append(edges, e), true, stubs[:n-2], 0
		} else if misses++; misses > 10*n*n {
			return nil, false
		}
	}
	return edges, true
}

func edge(u, v int) graphs.Edge { return graphs.Edge{U: min(u, v), V: max(u, v)} }

// nonEdges returns the pairs that g, whose edges have U < V, does not join.
func nonEdges(g *graphs.Graph) []graphs.Edge {
	joined := map[graphs.Edge]bool{}
	for _, e := range g.Edges {
		joined[e] = true
	}
	var missing []graphs.Edge
	for u := range g.Nodes {
		for v := u + 1; v < g.Nodes; v++ {
			if !joined[edge(u, v)] {
				missing = append(missing, edge(u, v))
			}
		}
	}
	return missing
}

// sortEdges keeps the order of the edges from telling how a graph was made.
func sortEdges(edges []graphs.Edge) {
	slices.SortFunc(edges, func(a, b graphs.Edge) int { return cmp.Or(a.U-b.U, a.V-b.V) })
}
