package swin

// Rearrangements of a grid of tokens, which is always [rows, side, side, channels].

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/graphnb/graphnb/internal/nn"
)

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// fold joins each k×k group into one token, row by row.
func fold(x *Node, k int) *Node { return foldBy(x, k, 0, 1, 3, 2, 4, 5) }

// unfold undoes fold.
func unfold(x *Node, k int) *Node { return unfoldBy(x, k, 0, 1, 3, 2, 4, 5) }

// foldColumnMajor joins each 2×2 group in Swin's order: (0,0), (1,0), (0,1), (1,1).
func foldColumnMajor(x *Node) *Node { return foldBy(x, 2, 0, 1, 3, 4, 2, 5) }

// unfoldColumnMajor undoes foldColumnMajor.
func unfoldColumnMajor(x *Node) *Node { return unfoldBy(x, 2, 0, 1, 4, 2, 3, 5) }

func foldBy(x *Node, k int, axes ...int) *Node {
	rows, side := nn.Dims(x)[0], nn.Dims(x)[1]/k
	return Reshape(TransposeAllAxes(Reshape(x, rows, side, k, side, k, -1), axes...), rows, side, side, -1)
}

func unfoldBy(x *Node, k int, axes ...int) *Node {
	rows, side := nn.Dims(x)[0], nn.Dims(x)[1]
	return Reshape(TransposeAllAxes(Reshape(x, rows, side, side, k, k, -1), axes...), rows, side*k, side*k, -1)
}

// padGrid appends zeros up to the given side. It concatenates, as Pad has no gradient.
func padGrid(x *Node, side int) *Node {
	for axis := 1; axis <= 2 && nn.Dims(x)[axis] < side; axis++ {
		dims := slices.Clone(nn.Dims(x))
		dims[axis] = side - dims[axis]
		x = Concatenate([]*Node{x, Zeros(x.Graph(), shapes.Make(x.DType(), dims...))}, axis)
	}
	return x
}

// cropGrid undoes padGrid.
func cropGrid(x *Node, side int) *Node {
	if nn.Dims(x)[1] == side {
		return x
	}
	return Slice(x, AxisRange(), AxisRange(0, side), AxisRange(0, side), AxisRange())
}

// roll moves the grid up and left by shift, wrapping around.
func roll(x *Node, shift int) *Node {
	for axis := 1; axis <= 2 && shift > 0; axis++ {
		x = Concatenate([]*Node{SliceAxis(x, axis, AxisRangeToEnd(shift)), SliceAxis(x, axis, AxisRange(0, shift))}, axis)
	}
	return x
}

// repeat turns [batch, ...] into [batch·k, ...], with each row's copies side by side.
func repeat(x *Node, k int) *Node {
	dims := nn.Dims(x)
	x = BroadcastToDims(InsertAxes(x, 1), slices.Insert(slices.Clone(dims), 1, k)...)
	return Reshape(x, append([]int{dims[0] * k}, dims[1:]...)...)
}
