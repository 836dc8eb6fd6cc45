// Package order draws the order in which a graph's nodes fill its adjacency matrix.
//
// Apart from None, every order breaks its ties at random and otherwise looks at
// the structure alone. So the matrices of isomorphic graphs have one
// distribution, and a classifier that averages over them is invariant.
package order

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/graphnb/graphnb/graphs"
)

// Draw returns the nodes in a fresh order. It may be called from many goroutines.
type Draw func(r *rand.Rand) []int

// None keeps the order of the input.
func None(g *graphs.Graph) Draw {
	return func(*rand.Rand) []int {
		nodes := make([]int, g.Nodes)
		for i := range nodes {
			nodes[i] = i
		}
		return nodes
	}
}

// Random is uniform over all orders.
func Random(g *graphs.Graph) Draw { return func(r *rand.Rand) []int { return r.Perm(g.Nodes) } }

// Degree puts higher degrees first.
func Degree(g *graphs.Graph) Draw { return byRank(g.Degrees()) }

// Refine is Degree with its ties broken by colour refinement.
func Refine(g *graphs.Graph) Draw { return byRank(refinedRanks(g)) }

// Breadth is breadth-first search that starts each component, and visits each
// node's neighbours, in the order of Refine. It keeps a sparse graph's edges near the diagonal.
func Breadth(g *graphs.Graph) Draw {
	priority, neighbours := Refine(g), g.Neighbours()
	return func(r *rand.Rand) []int {
		starts, place := priority(r), make([]int, g.Nodes)
		for i, v := range starts {
			place[v] = i
		}
		queue, seen := make([]int, 0, g.Nodes), make([]bool, g.Nodes)
		for _, start := range starts {
			if seen[start] {
				continue
			}
			queue, seen[start] = append(queue, start), true
			for head := len(queue) - 1; head < len(queue); head++ {
				found := len(queue)
				for _, v := range neighbours[queue[head]] {
					if !seen[v] {
						queue, seen[v] = append(queue, v), true
					}
				}
				slices.SortFunc(queue[found:], func(u, v int) int { return place[u] - place[v] })
			}
		}
		return queue
	}
}

func byRank(rank []int) Draw {
	return func(r *rand.Rand) []int {
		nodes := r.Perm(len(rank))
		slices.SortStableFunc(nodes, func(u, v int) int { return rank[v] - rank[u] })
		return nodes
	}
}

// refinedRanks is colour refinement whose colours keep the order of the degrees.
// Three rounds settle nearly all ties that any number would.
func refinedRanks(g *graphs.Graph) []int {
	rank, neighbours, nodes := g.Degrees(), g.Neighbours(), None(g)(nil)
	around := g.Neighbours() // the neighbours' ranks, highest first
	for range 3 {
		for v := range around {
			for i, u := range neighbours[v] {
				around[v][i] = rank[u]
			}
			slices.SortFunc(around[v], func(a, b int) int { return b - a })
		}
		compare := func(u, v int) int { return cmp.Or(rank[u]-rank[v], slices.Compare(around[u], around[v])) }
		slices.SortFunc(nodes, compare)
		next := make([]int, g.Nodes)
		for i := 1; i < g.Nodes; i++ {
			if next[nodes[i]] = next[nodes[i-1]]; compare(nodes[i-1], nodes[i]) != 0 {
				next[nodes[i]]++
			}
		}
		rank = next
	}
	return rank
}
