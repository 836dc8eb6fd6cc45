package equivariant

// Measures of a soft graph that message passing cannot find: cycles, and how far apart two nodes are.

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// product multiplies matrices: [rows, a, b] and [rows, b, c] → [rows, a, c].
func product(x, y *Node) *Node { return DotGeneral(x, []int{2}, []int{0}, y, []int{1}, []int{0}) }

// outer multiplies by a transpose: [rows, a, b] and [rows, c, b] → [rows, a, c].
func outer(x, y *Node) *Node { return DotGeneral(x, []int{2}, []int{0}, y, []int{2}, []int{0}) }

const longestWalk = 6

// walks counts the walks of 2 to 6 steps on a soft adjacency matrix a, [rows, nodes, nodes], on a bounded scale.
// between is [rows, lengths, nodes, nodes]. returning, for the walks that end where they began, is [rows, nodes, lengths].
//
// A walk may not turn straight back, since most would, and would hide the cycles. The counts follow
// the recurrence for such walks, W(k+1) = A·W(k) - (D - I)·W(k-1), which is exact where a holds only 0 and 1.
func walks(g soft, a *Node) (between, returning *Node) {
	identity := InsertAxes(ConvertDType(Diagonal(a.Graph(), nn.Dims(a)[1]), a.DType()), 0)
	squares := Square(a)
	back := ReduceAndKeep(squares, ReduceSum, 2)
	cubes := Mul(a, squares)
	counts := []*Node{a, Sub(product(a, a), Mul(identity, back))}
	counts = append(counts, Add(Sub(product(a, counts[1]), Mul(back, a)), cubes))
	share := Div(ReduceAndKeep(Square(squares), ReduceSum, 2), AddScalar(back, 1e-3)) // 1 where the edges are certain
	for k := len(counts); k < longestWalk; k++ {
		counts = append(counts, Sub(product(a, counts[k-1]), Mul(Sub(back, share), counts[k-2])))
	}
	between = Stack(counts[1:], 1)
	between = MaxScalar(Add(between, Transpose(between, 2, 3)), 0)
	usual := Div(ReduceAndKeep(between, ReduceSum, 2, 3), InsertAxes(Square(g.size), 1))
	between = MulScalar(Div(between, Add(between, AddScalar(MulScalar(usual, 2), 3))), 4)
	return between, Transpose(ReduceSum(Mul(between, InsertAxes(identity, 0)), 3), 1, 2)
}

// reach tells which nodes lie in one piece of the graph. It is about 1 for two nodes that a lazy
// random walk joins within some tens of steps, and 0 for two that nothing joins: [rows, nodes, nodes].
func reach(a *Node) *Node {
	identity := InsertAxes(ConvertDType(Diagonal(a.Graph(), nn.Dims(a)[1]), a.DType()), 0)
	a = Add(Square(a), identity) // squared, so that the many unlikely edges join nothing
	root := inverseRoot(ReduceAndKeep(a, ReduceSum, 2))
	power := Mul(a, Mul(root, Transpose(root, 1, 2)))
	for range 5 {
		power = product(power, power)
	}
	return Div(power, AddScalar(power, 0.02))
}

// inverseRoot is 1/√x. GoMLX's own has no gradient.
func inverseRoot(x *Node) *Node { return Reciprocal(Sqrt(x)) }
