// Package mmd measures how alike two sets of graphs are, as is usual for graph
// generators (You et al. 2018; Liao et al. 2019).
package mmd

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphnb/graphnb/graphs"
)

// mostNodes bounds the spectrum, which costs the cube of the node count.
const mostNodes = 4096

// Distances holds squared maximum mean discrepancies between two sets' histograms. 0 means alike.
type Distances struct {
	Degree     float64 // of the degrees
	Clustering float64 // of the local clustering coefficients, in 100 bins
	Spectral   float64 // of the normalised Laplacian's eigenvalues, in 200 bins
}

// Compare returns the distances between two sets of graphs. Graphs without nodes are left out.
//
// The kernel is exp(-TV²/2σ²) on the total variation between two graphs' histograms, with σ = 1,
// or 0.1 for clustering. The estimate is the biased one that papers report, so even two samples
// of one distribution differ a little: compare with the distance of the training graphs.
//
// A graph may have up to 4,096 nodes.
func Compare(a, b *graphs.Dataset) (Distances, error) {
	x, err := describe(a)
	if err != nil {
		return Distances{}, err
	}
	y, err := describe(b)
	if err != nil {
		return Distances{}, err
	}
	return Distances{discrepancy(x[0], y[0], 1), discrepancy(x[1], y[1], 0.1), discrepancy(x[2], y[2], 1)}, nil
}

// describe returns the degree, clustering and spectral histograms of each graph.
func describe(data *graphs.Dataset) (histograms [3][][]float64, err error) {
	if err := data.Check(); err != nil {
		return histograms, err
	}
	for i, g := range data.Graphs {
		if g.Nodes > mostNodes {
			return histograms, fmt.Errorf("graph %s has %d nodes, and the limit is %d", data.GraphName(i), g.Nodes, mostNodes)
		}
	}
	for i, g := range data.Graphs {
		if g.Nodes == 0 {
			continue
		}
		eigenvalues, ok := spectrum(g)
		if !ok {
			return histograms, fmt.Errorf("the eigenvalues of graph %s did not converge", data.GraphName(i))
		}
		degrees := make([]float64, g.Nodes)
		for _, d := range g.Degrees() {
			degrees[d] += 1 / float64(g.Nodes)
		}
		for k, h := range [][]float64{degrees, histogram(clustering(g), 100, 1), histogram(eigenvalues, 200, 2)} {
			histograms[k] = append(histograms[k], h)
		}
	}
	if histograms[0] == nil {
		return histograms, errors.New("a set has no graph with nodes")
	}
	return histograms, nil
}

// histogram returns the share of values in each of so many bins from 0 to top.
func histogram(values []float64, bins int, top float64) []float64 {
	shares := make([]float64, bins)
	for _, v := range values {
		// Values such as 1 lie on a bin's edge. The nudge keeps rounding errors from choosing their side.
		shares[max(0, min(bins-1, int(v/top*float64(bins)+1e-6)))] += 1 / float64(len(values))
	}
	return shares
}

// clustering returns, for each node, the share of its pairs of neighbours that are joined.
func clustering(g *graphs.Graph) []float64 {
	neighbours, coefficients, markedBy := g.Neighbours(), make([]float64, g.Nodes), make([]int, g.Nodes)
	for v, around := range neighbours {
		for _, u := range around {
			markedBy[u] = v + 1
		}
		for _, u := range around {
			for _, w := range neighbours[u] {
				if markedBy[w] == v+1 {
					coefficients[v]++
				}
			}
		}
		coefficients[v] /= float64(max(1, len(around)*(len(around)-1)))
	}
	return coefficients
}

// spectrum returns the eigenvalues of I - D^(-1/2)·A·D^(-1/2), where an isolated node gives 0.
func spectrum(g *graphs.Graph) ([]float64, bool) {
	laplacian, degrees := mat.NewSymDense(g.Nodes, nil), g.Degrees()
	for _, e := range g.Edges {
		laplacian.SetSym(e.U, e.V, -1/math.Sqrt(float64(degrees[e.U]*degrees[e.V])))
		laplacian.SetSym(e.U, e.U, 1)
		laplacian.SetSym(e.V, e.V, 1)
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(laplacian, false) {
		return nil, false
	}
	return eigen.Values(nil), true
}

func discrepancy(x, y [][]float64, sigma float64) float64 {
	similarity := func(a, b [][]float64) float64 {
		sum := 0.0
		for _, p := range a {
			for _, q := range b {
				n := min(len(p), len(q))
				variation := (floats.Distance(p[:n], q[:n], 1) + floats.Sum(p[n:]) + floats.Sum(q[n:])) / 2
				sum += math.Exp(-variation * variation / (2 * sigma * sigma))
			}
		}
		return sum / float64(len(a)*len(b))
	}
	return max(0, similarity(x, x)+similarity(y, y)-2*similarity(x, y))
}
