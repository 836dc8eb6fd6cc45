package backbone

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
)

// Distances are in units of the usual one between nearest nodes.
const (
	lastShell = 6   // the shells' radii grow by equal factors from 1 to this
	farthest  = 1e3 // longer distances are cut to this, so that their squares cannot overflow a network
)

// Distances returns those between all nodes of each graph, padded as in a [Batch]: [count, size, size].
// The diagonal and the padding are negative. [Graphs.Place] takes the tensor.
func Distances(list []*graphs.Graph, count, size int, positions features.Positions, unit float64) *backend.Tensor {
	matrices := slices.Repeat([]float32{-1}, count*size*size)
	for i, g := range list {
		for u := range g.Nodes {
			for v := range u {
				d := float32(min(positions.Distance(g, u, v)/unit, farthest))
				matrices[(i*size+u)*size+v], matrices[(i*size+v)*size+u] = d, d
			}
		}
	}
	return backend.Floats(matrices, count, size, size)
}

// Place gives the nodes their [Distances], after which every layer of a [Refiner] also passes messages between all pairs.
// A pair is shared between the two shells, of at least two, that are nearest to its distance.
func (g *Graphs) Place(distances *Node, shells int) {
	d, last := nn.Dims(distances), float64(shells-1)
	g.squares = Square(MaxScalar(distances, 0))
	distances = InsertAxes(distances, 2)
	shell := MinScalar(MulScalar(Log(MaxScalar(distances, 1)), last/math.Log(lastShell)), last)
	offset := Sub(shell, Iota(distances.Graph(), shapes.Make(distances.DType(), d[0], d[1], shells, d[2]), 2))
	share := Mul(MaxScalar(OneMinus(Abs(offset)), 0), NonNegativeIndicator(distances))
	g.shells = Reshape(MulScalar(share, 0.5), d[0], -1, d[2]) // halved, as a shell holds more nodes than the edges reach
}

// fromShells sums a short message from every other node, shell by shell, and mixes the sums. It is the continuous filter of
// SchNet (Schütt et al. 2017), made linear so that it takes two products of matrices. [graphs, nodes, particles, width] → the same.
func (g *Graphs) fromShells(p nn.Params, h *Node) *Node {
	d := nn.Dims(h)
	sums := g.product(g.shells, nn.Linear(p.In("send"), h, max(1, d[3]/4)))
	sums = Transpose(Reshape(sums, d[0], d[1], -1, d[2], nn.Channels(sums)), 2, 3) // [graphs, nodes, particles, shells, channels]
	return nn.Project(p.In("receive"), Reshape(sums, d[0], d[1], d[2], -1), d[3])
}

// Dipoles pools what a mean cannot: it gives the nodes some sets of charges q that add up to 0, and mixes the lengths
// of their dipoles, by |Σ qᵢ·positionᵢ|² = -½ Σ qᵢ·qⱼ·distanceᵢⱼ². [graphs, nodes, particles, width] → [graphs, particles, width].
func (g *Graphs) Dipoles(p nn.Params, h *Node) *Node {
	const softening, gain = 0.01, 0.2 // the root needs a finite slope at 0; the lengths start at about the size of a state
	charges := nn.Project(p.In("charge"), h, max(1, nn.Channels(h)/8))
	charges = Mul(Sub(charges, InsertAxes(g.Mean(charges), 1)), g.Mask)
	squared := MulScalar(ReduceSum(ConvertDType(Mul(charges, g.product(g.squares, charges)), g.Wide), 1), -0.5)
	lengths := Sqrt(AddScalar(MaxScalar(ConvertDType(squared, h.DType()), 0), softening))
	return nn.Project(p.In("mix"), MulScalar(lengths, gain), nn.Channels(h))
}

// product multiplies each graph's matrix [graphs, rows, nodes] by h [graphs, nodes, particles, width]: [graphs, rows, particles, width].
func (g *Graphs) product(matrices, h *Node) *Node {
	d := nn.Dims(h)
	sums := DotGeneral(ConvertDType(matrices, g.Wide), []int{2}, []int{0}, ConvertDType(Reshape(h, d[0], d[1], -1), g.Wide), []int{1}, []int{0})
	return Reshape(ConvertDType(sums, h.DType()), d[0], -1, d[2], d[3])
}
