// Package equivariant is a denoiser of graphs whose output is renumbered with its input, so it needs no node orders.
//
// It starts from what each noisy entry says by itself, by Bayes' rule. That gives a soft graph, whose edges
// and labels are chances. Message passing on the soft graph then corrects their logits. The class enters
// last, so further classes cost little. No weight depends on the number of nodes.
package equivariant

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// Config is the network's architecture.
type Config struct {
	Width      int // channels of a node's state
	Layers     int // of message passing
	Classes    int
	NodeLabels []int // the number of values in each label column
	EdgeLabels []int
	Sharpness  float64 // what the errors are multiplied by to make logits
	Bound      float64 // the most that a correction may add to a logit of the output, or 0 for no limit
}

// Graphs holds the variables of a batch. Edges and labels are +1 or -1 when clean, and attributes are standardised.
// Those that the data lacks are nil. In the network's output, an axis of K classes follows the rows.
type Graphs struct {
	Adjacency  *Node // [rows, nodes, nodes], symmetric
	EdgeLabels *Node // [rows, labels, nodes, nodes], symmetric; all -1 where there is no edge
	NodeLabels *Node // [rows, nodes, labels]
	Attributes *Node // [rows, nodes, attributes]
}

// Input is a batch of noisy graphs, each to be denoised under K classes.
type Input struct {
	Graphs
	Given *Node // [rows, nodes, any]: features without noise, or nil
	Mask  *Node // [rows, nodes], 1 for a real node
	Sigma *Node // [rows]
	Class *Node // [rows, K], integers

	EdgePrior                      *Node // [rows]: the logit of an edge, before the graph is seen
	NodeLabelPrior, EdgeLabelPrior *Node // [rows, labels]: the logarithm of each label's share
}

// Denoise returns the expected clean graphs. Its values on padding and on the diagonal mean nothing.
func (c Config) Denoise(p nn.Params, in Input) Graphs {
	g := c.soften(in)
	a := g.adjacency()
	between, returning := walks(g, a)
	joined := Mul(reach(a), g.pairs)
	whole := c.embed(p.In("embed"), in.Sigma, g.size)

	features := append(g.features, returning, g.mean(joined, 2))
	if g.edgeLabels != nil {
		features = append(features, bounded(Transpose(ReduceSum(g.edgeLabels, 3), 1, 2)))
	}
	h := whole
	for i, feature := range features {
		h = Add(h, nn.Project(p.In("feature%d", i), feature, c.Width))
	}

	// Each layer also shifts the logits of each node's pairs, so that the next one sees the degrees that would result.
	shift := ZerosLike(g.mask)
	for layer := range c.Layers {
		p := p.In("layer%d", layer)
		h = Add(h, c.pass(p, g, a, h))
		if layer < c.Layers-1 {
			shift = Add(shift, nn.Apply(h, p.Get("shift.weight", nn.FanIn(c.Width, small), c.Width, 1)))
			a = Mul(Sigmoid(Add(g.logits, bothEnds(Squeeze(shift, 2)))), g.pairs)
		}
	}
	pairs := Concatenate([]*Node{InsertAxes(g.adjacency(), 1), between, InsertAxes(joined, 1)}, 1)
	return c.readOut(p, in, g, states{nodes: h, whole: whole, shift: shift, pairs: pairs})
}

// embed describes the noise level and the node count: [rows] and [rows, 1, 1] → [rows, 1, Width].
func (c Config) embed(p nn.Params, sigma, size *Node) *Node {
	// Both levels flatten out beyond those that training sees, where the likelihood's ODE still goes.
	variance := Square(expand(sigma, 3))
	level := func(middle float64) *Node { return signed(Div(variance, AddScalar(variance, middle*middle))) }
	return nn.Linear(p, Concatenate([]*Node{level(0.4), level(1), Log(DivScalar(size, 24))}, -1), c.Width)
}

// pass is a layer of message passing over the soft edges a. It returns the change of h, [rows, nodes, Width].
func (c Config) pass(p nn.Params, g soft, a, h *Node) *Node {
	gains := func(name string, init nn.Init) *Node { return p.Get(name+".weight", init, 1, 1, c.Width) }
	degree := ReduceAndKeep(a, ReduceSum, 2)
	doubt := Sub(degree, ReduceAndKeep(Square(a), ReduceSum, 2))
	heard := product(a, h)
	if g.edgeLabels != nil {
		weights := p.Get("labels.weight", nn.Init{Std: 1}, 1, nn.Dims(g.edgeLabels)[1], 1, 1)
		heard = Add(heard, Mul(product(ReduceSum(Mul(g.edgeLabels, weights), 1), h), gains("labelled", nn.Init{Std: 1})))
	}
	heard = Div(heard, OnePlus(degree)) // the degree enters by itself
	z := nn.Project(p.In("fc1"), Add(Mul(h, gains("own", nn.Init{Std: 1})), MulScalar(heard, 2)), c.Width)
	z = Add(z, Add(Mul(AddScalar(bounded(degree), -2), gains("degree", nn.Init{Std: 1})), Mul(bounded(doubt), gains("doubt", nn.Init{Std: 1}))))

	// GraphNorm (Cai et al. 2021), which brings out the nodes that differ, and tells each node of the whole graph.
	z = Sub(z, Mul(g.mean(z, 1), gains("centring", nn.Init{Mean: 0.8})))
	z = Mul(z, inverseRoot(AddScalar(g.mean(ReduceAndKeep(Square(z), ReduceMean, 2), 1), 0.1)))
	z = Add(Mul(z, gains("scale", nn.Init{Mean: 2})), gains("bias", nn.Init{}))
	return nn.ScaledLinear(p.In("fc2"), nn.SiLU(z), c.Width, 0.5)
}

// bounded is about x for small counts, and never above 12.
func bounded(x *Node) *Node { return Div(x, OnePlus(DivScalar(x, 12))) }
