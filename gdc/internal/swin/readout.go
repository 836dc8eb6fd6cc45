package swin

// The output layers. Those that are linear and follow one another have their weights multiplied first, which saves
// most of the work at full resolution.

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// readOut turns tokens [rows, side, side, Width] into an adjacency [rows, nodes, nodes] and nodes [rows, nodes, NodeOut].
func (c Config) readOut(p nn.Params, x, mask *Node) (adjacency, nodes *Node) {
	// A transposed patch convolution: its weight is [Width, row in patch, column in patch, channels of a pair].
	pair := linear{
		p.Get("read_out.0.weight", nn.FanIn(c.Width, 1), c.Width, c.Patch, c.Patch, c.Width),
		p.Get("read_out.0.bias", nn.Init{}, c.Width),
	}.then(p.In("read_out.1"), c.Width)

	var patches *Node // [rows, side, side, Patch·Patch]
	if c.NodeOut == 0 {
		patches = pair.then(p.In("read_out.2"), 1).apply(x)
	} else {
		pair = pair.then(p.In("read_out.2"), c.Width)
		nodes = Mul(nn.MLP(p.In("readout_node_mlp"), c.rowMeans(pair, x, mask), c.Width, c.NodeOut), InsertAxes(mask, -1))
		hidden := nn.GELU(pair.then(p.In("readout_adj_mlp.fc1"), c.Width).apply(x))
		patches = c.eachPair(p.In("readout_adj_mlp.fc2")).apply(hidden)
	}
	adjacency = Mul(Squeeze(unfold(patches, c.Patch), -1), Mul(InsertAxes(mask, -1), InsertAxes(mask, 1)))
	return MulScalar(Add(adjacency, Transpose(adjacency, 1, 2)), 0.5), nodes
}

// then returns l followed by a linear layer on its last axis.
func (l linear) then(p nn.Params, out int) linear {
	return linear{nn.Project(p, l.weight, out), nn.Linear(p, l.bias, out)}
}

// apply gives each of a token's pairs of nodes its channels: [rows, side, side, Patch·Patch·channels].
func (l linear) apply(x *Node) *Node {
	y := nn.Apply(x, Reshape(l.weight, nn.Channels(x), -1))
	return nn.AddBias(y, Reshape(repeat(InsertAxes(l.bias, 0), nn.Channels(y)/nn.Channels(l.bias)), -1))
}

// eachPair is a layer from a pair's Width channels to one, as a block-diagonal matrix over all pairs of a token.
// With a single column, XLA would fuse it with the loss's gradient, and compute that anew for every channel.
func (c Config) eachPair(p nn.Params) linear {
	weight := p.Get("weight", nn.FanIn(c.Width, 1), c.Width, 1)
	blocks := Mul(InsertAxes(identity(weight, c.Patch*c.Patch), 1), InsertAxes(weight, 0))
	return linear{blocks, p.Get("bias", nn.Init{}, 1)}
}

// rowMeans is the mean of pair.apply(x) along each node's row, with padding as 0: [rows, nodes, Width].
// The tokens are summed before the layer, so no pair of nodes is laid out.
func (c Config) rowMeans(pair linear, x, mask *Node) *Node {
	rows, side, n := nn.Dims(x)[0], nn.Dims(x)[1], nn.Dims(mask)[1]
	sums := DotGeneral(x, []int{2}, []int{0}, Reshape(mask, rows, side, c.Patch), []int{1}, []int{0}) // [rows, side, Width, column in patch]
	weight := Reshape(Transpose(pair.weight, 1, 2), c.Width*c.Patch, -1)
	y := Reshape(nn.Apply(Reshape(sums, rows, side, -1), weight), rows, n, c.Width)
	y = Add(y, Mul(InsertAxes(ReduceSum(mask, 1), -1, -1), InsertAxes(pair.bias, 0, 0)))
	return DivScalar(y, n)
}
