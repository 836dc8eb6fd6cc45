// Package swin is SwinGNN (Yan et al. 2023) with a class embedding: a U-shaped
// Swin transformer that treats an adjacency matrix as an image.
//
// Weights carry the names of the official model. No weight depends on the
// number of nodes, which need only be a multiple of the patch size.
package swin

import (
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// Config is the network's architecture.
type Config struct {
	Width     int   // channels of the first stage; each further stage doubles them
	Depths    []int // blocks in each stage, on the way down and again on the way up
	Heads     int   // attention heads of the first stage; each further stage doubles them
	Patch     int   // nodes along the side of a token
	Window    int   // tokens along the side of an attention window
	Embedding int   // width of the noise and class embedding
	Classes   int
	NodeOut   int // node channels to predict; 0 for the adjacency-only form
}

// Input is a batch of graphs, each to be seen under K classes.
type Input struct {
	Adjacency *Node // [batch, nodes, nodes], 0 on padding
	Nodes     *Node // [batch, nodes, features], or nil
	Mask      *Node // [batch, nodes], 1 for a real node
	CNoise    *Node // [batch]
	Context   *Node // [batch, any], further numbers for the embedding, or nil
	Class     *Node // [batch, K], integers
}

// Forward returns the symmetric adjacency [batch, K, nodes, nodes] and, if
// NodeOut is not 0, the nodes [batch, K, nodes, NodeOut]. Both are 0 on padding.
func (c Config) Forward(p nn.Params, in Input) (adjacency, nodes *Node) {
	batch, k := nn.Dims(in.Class)[0], nn.Dims(in.Class)[1]
	embedding := c.embed(p, in) // [batch·K, Embedding]

	// The classes share all that comes before the first modulation.
	x := nn.LayerNorm(p.In("patch_embed.norm"), c.patches(p.In("patch_embed.proj"), in))
	x = modulate(p.In("patch_embed"), repeat(x, k), embedding) // [batch·K, side, side, Width]

	last := len(c.Depths) - 1
	sides, skips := make([]int, last), make([]*Node, last)
	for stage := range c.Depths {
		layer := p.In("down_layers.%d", stage)
		x = c.blocks(layer, stage, x, embedding)
		if stage < last {
			sides[stage] = nn.Dims(x)[1]
			x = merge(layer.In("downsample"), x)
			skips[stage] = x
		}
	}
	for stage := last; stage >= 0; stage-- {
		layer := p.In("up_layers.%d", last-stage)
		if stage < last {
			x = breakUp(layer.In("upsample"), Concatenate([]*Node{x, skips[stage]}, -1), sides[stage])
		}
		x = c.blocks(layer, stage, x, embedding)
	}

	adjacency, nodes = c.readOut(p, nn.LayerNorm(p.In("norm"), x), repeat(in.Mask, k))
	n := nn.Dims(in.Mask)[1]
	if nodes != nil {
		nodes = Reshape(nodes, batch, k, n, c.NodeOut)
	}
	return Reshape(adjacency, batch, k, n, n), nodes
}

// embed returns the embedding of each graph's noise level under each of its classes: [batch·K, Embedding].
func (c Config) embed(p nn.Params, in Input) *Node {
	half := c.Width / 2
	frequencies := make([]float64, half)
	for i := range frequencies {
		frequencies[i] = math.Pow(10000, -float64(i)/float64(half))
	}
	angles := Mul(InsertAxes(in.CNoise, -1), InsertAxes(ConstAs(in.CNoise, frequencies), 0))
	e := Concatenate([]*Node{Cos(angles), Sin(angles)}, -1) // [batch, Width]
	if in.Context != nil {
		e = Add(e, nn.Project(p.In("map_context"), in.Context, c.Width))
	}
	class := nn.Apply(OneHot(in.Class, c.Classes, e.DType()), p.Get("map_class.weight", nn.Init{Std: 1}, c.Classes, c.Width))
	e = Reshape(Add(InsertAxes(e, 1), class), -1, c.Width)
	e = nn.SiLU(nn.Linear(p.In("map_layer0"), e, c.Embedding))
	return nn.SiLU(nn.Linear(p.In("map_layer1"), e, c.Embedding))
}

// patches embeds non-overlapping patches: [batch, side, side, Width].
//
// The input's channels are the adjacency, the row node's features and the
// column node's. The last two are products of a feature and a mask, so they are
// embedded factor by factor and never laid out for every pair of nodes.
func (c Config) patches(p nn.Params, in Input) *Node {
	batch, side := nn.Dims(in.Mask)[0], nn.Dims(in.Mask)[1]/c.Patch
	features := 0
	if in.Nodes != nil {
		features = nn.Channels(in.Nodes)
	}
	// [row in patch, column in patch, channel, Width]
	weight := p.Get("weight", nn.FanIn(c.Patch*c.Patch*(1+2*features), 1), c.Patch, c.Patch, 1+2*features, c.Width)
	channels := func(from, to int) *Node { return SliceAxis(weight, 2, AxisRange(from, to)) }

	x := nn.Apply(fold(InsertAxes(in.Adjacency, -1), c.Patch), Reshape(channels(0, 1), -1, c.Width))
	if features > 0 {
		mask := Reshape(in.Mask, batch, side, c.Patch)
		nodes := Reshape(Mul(in.Nodes, InsertAxes(in.Mask, -1)), batch, side, c.Patch*features)
		spread := func(w *Node) *Node { // w is [own place, feature, other place, Width]; the result [batch, other side, own side, Width]
			own := Reshape(nn.Apply(nodes, Reshape(w, c.Patch*features, -1)), batch, side, c.Patch, c.Width)
			return DotGeneral(mask, []int{2}, []int{0}, own, []int{2}, []int{0})
		}
		x = Add(x, Transpose(spread(TransposeAllAxes(channels(1, 1+features), 0, 2, 1, 3)), 1, 2))
		x = Add(x, spread(TransposeAllAxes(channels(1+features, 1+2*features), 1, 2, 0, 3)))
	}
	return storeGradient(nn.AddBias(x, p.Get("bias", nn.Init{}, c.Width)))
}

// storeGradient is x, but makes XLA compute its gradient once. XLA would otherwise fuse the whole chain
// that leads to it into each transposed use; it does not fuse through a matrix product.
func storeGradient(x *Node) *Node {
	return IdentityWithCustomGradient(x, func(_, v *Node) *Node { return nn.Apply(v, identity(v, nn.Channels(v))) })
}

func identity(like *Node, n int) *Node { return ConvertDType(Diagonal(like.Graph(), n), like.DType()) }

// merge halves the side and doubles the channels.
func merge(p nn.Params, x *Node) *Node {
	x = padGrid(x, roundUp(nn.Dims(x)[1], 2))
	x = foldColumnMajor(x)
	return nn.Project(p.In("reduction"), nn.LayerNorm(p.In("norm"), x), nn.Channels(x)/2)
}

// breakUp undoes merge for x and its skip together, and returns a grid of the given side.
func breakUp(p nn.Params, x *Node, side int) *Node {
	x = nn.LayerNorm(p.In("norm"), nn.Project(p.In("pre_linear"), x, nn.Channels(x)))
	x = cropGrid(unfoldColumnMajor(x), side)
	return nn.Project(p.In("post_linear"), nn.LayerNorm(p.In("post_norm"), x), nn.Channels(x))
}
