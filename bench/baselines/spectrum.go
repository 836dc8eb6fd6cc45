package baselines

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/graphnb/graphnb/graphs"
)

// mostSpectral bounds the nodes of a graph whose spectrum is needed, which takes cubic time.
const mostSpectral = 1024

// spectrum decomposes the normalised Laplacian I - D^-½ A D^-½ of a graph that has nodes. The eigenvalues ascend.
func spectrum(g *graphs.Graph, withVectors bool) (*mat.EigenSym, error) {
	laplacian, degrees := mat.NewSymDense(g.Nodes, nil), g.Degrees()
	for v := range g.Nodes {
		laplacian.SetSym(v, v, 1)
	}
	for _, e := range g.Edges {
		laplacian.SetSym(e.U, e.V, -1/math.Sqrt(float64(degrees[e.U]*degrees[e.V])))
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(laplacian, withVectors) {
		return nil, errors.New("the eigenvalues of its Laplacian did not converge")
	}
	return &eigen, nil
}
