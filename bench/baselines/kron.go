package baselines

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/rng"
)

// level is one graph of a pyramid (Shuman et al. 2016), as the symmetric matrix of its edges' weights.
type level [][]float64

func newLevel(g *graphs.Graph) level {
	l := make(level, g.Nodes)
	for v := range l {
		l[v] = make([]float64, g.Nodes)
	}
	for _, e := range g.Edges {
		l[e.U][e.V], l[e.V][e.U] = 1, 1
	}
	return l
}

// decimate returns, in ascending order, the half of the nodes where the Laplacian's last eigenvector is highest.
// It tends to alternate along the edges, so a dropped node has neighbours that are kept.
func (l level) decimate() []int {
	if len(l) == 0 {
		return nil
	}
	r := rng.New(0, "decimation")
	x, next, degrees, nodes := make([]float64, len(l)), make([]float64, len(l)), make([]float64, len(l)), make([]int, len(l))
	for v := range l {
		x[v], degrees[v], nodes[v] = r.NormFloat64(), floats.Sum(l[v]), v
	}
	for range 100 { // power iteration
		for v := range l {
			next[v] = degrees[v]*x[v] - floats.Dot(l[v], x)
		}
		largest := floats.Max(next)
		if -floats.Min(next) > largest {
			largest = floats.Min(next)
		}
		if largest == 0 {
			break
		}
		floats.ScaleTo(x, 1/largest, next) // which also settles the sign
	}
	slices.SortStableFunc(nodes, func(u, v int) int { return cmp.Compare(x[v], x[u]) })
	return slices.Sorted(slices.Values(nodes[:(len(l)+1)/2]))
}

// kron returns the Kron reduction to the kept nodes, whose Laplacian is the Schur complement of the others'. It
// overwrites l. Eliminating one node at a time needs no inverse, which a dropped component would not have.
func (l level) kron(kept []int) level {
	for v, row := range l {
		if _, stays := slices.BinarySearch(kept, v); stays {
			continue
		}
		degree := floats.Sum(row)
		for u, w := range row {
			if w > 0 {
				floats.AddScaled(l[u], w/degree, row)
				l[u][u], l[u][v] = 0, 0
			}
		}
	}
	reduced := make(level, len(kept))
	for i, u := range kept {
		for _, v := range kept {
			reduced[i] = append(reduced[i], l[u][v])
		}
	}
	return reduced
}
