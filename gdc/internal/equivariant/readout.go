package equivariant

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

const (
	pairWidth = 12  // hidden channels of a pair of nodes
	rank      = 8   // of the product of two nodes' states
	small     = 0.1 // the starting gain of a correction, so that an untrained network follows the evidence
)

// states is what message passing has found, for all classes alike.
type states struct {
	nodes *Node // [rows, nodes, Width]
	whole *Node // [rows, 1, Width]
	shift *Node // [rows, nodes, 1]: what each node adds to the logits of its pairs
	pairs *Node // [rows, measures, nodes, nodes]
}

// readOut denoises under each class.
func (c Config) readOut(p nn.Params, in Input, g soft, s states) (out Graphs) {
	rows, n, k := nn.Dims(in.Mask)[0], nn.Dims(in.Mask)[1], nn.Dims(in.Class)[1]
	class := nn.Apply(OneHot(in.Class, c.Classes, in.Sigma.DType()), p.Get("class.weight", nn.Init{Std: 1}, c.Classes, c.Width))
	// The class joins the whole graph's state, [rows, K, Width], and through that each node's, [rows, K, nodes, Width].
	whole := nn.SiLU(Add(class, nn.Project(p.In("whole"), Add(g.mean(s.nodes, 1), s.whole), c.Width)))
	own, shared := nn.Linear(p.In("own"), s.nodes, c.Width), nn.Project(p.In("shared"), whole, c.Width)
	h := nn.SiLU(Add(InsertAxes(own, 1), InsertAxes(shared, 2)))

	// A pair's logit gains a small network of the pair, a product of its two nodes' states, and a share of each.
	hidden := pairStates(p.In("pairs"), s)
	weights := nn.ScaledLinear(p.In("pairs.out"), whole, pairWidth, small)
	correction := Reshape(product(weights, hidden), rows, k, n, n)
	factors := Reshape(nn.Linear(p.In("factors"), h, rank), rows*k, n, rank)
	signs := p.Get("signs.weight", nn.Init{Std: small}, 1, 1, rank)
	correction = Add(correction, Reshape(outer(factors, Mul(factors, signs)), rows, k, n, n))
	correction = Add(correction, bothEnds(Squeeze(Add(nn.ScaledLinear(p.In("shift"), h, 1, small), InsertAxes(s.shift, 1)), 3)))
	logits := Add(InsertAxes(in.edgeLogits(), 1), c.limited(correction))

	var chances *Node
	if in.EdgeLabels != nil {
		labels := nn.Dims(in.EdgeLabels)[1]
		byEnds := bothEnds(Transpose(nn.ScaledLinear(p.In("edge_labels"), h, labels, small), 2, 3))
		byPair := Reshape(mix(p.In("edge_labels.pairs"), hidden, labels, small), rows, 1, labels, n, n)
		prior := Add(Add(expand(InsertAxes(in.EdgeLabelPrior, 1), 5), c.limited(byEnds)), c.limited(byPair))
		var logit *Node
		chances, logit = c.edgeLabels(InsertAxes(evidence(in.EdgeLabels, in.Sigma), 1), prior)
		logits = Add(logits, logit)
	}
	edges := Sigmoid(logits)
	out.Adjacency = Add(signed(edges), expand(c.misfit(p.In("misfit"), in, g, s), 4))
	if chances != nil {
		out.EdgeLabels = signed(Mul(chances, InsertAxes(edges, 2)))
	}
	if in.NodeLabels != nil {
		correction := nn.ScaledLinear(p.In("node_labels"), h, nn.Channels(in.NodeLabels), small)
		out.NodeLabels = signed(c.nodeLabels(Add(InsertAxes(in.nodeLogits(), 1), c.limited(correction))))
	}
	if in.Attributes != nil { // EDM's preconditioning, for data of deviation 1
		sigma := expand(in.Sigma, 4)
		variance := OnePlus(Square(sigma))
		correction := nn.ScaledLinear(p.In("attributes"), h, nn.Channels(in.Attributes), small)
		out.Attributes = Add(Div(InsertAxes(in.Attributes, 1), variance), Mul(Div(sigma, Sqrt(variance)), correction))
	}
	return out
}

// limited keeps a correction of logits within ±Bound, and leaves a small one almost as it is.
//
// L_CLF sees only the differences between the classes' errors, so nothing in it holds the corrections back. Without a
// bound they drift until they overturn plain evidence, where an error weighs 1/σ², and training diverges.
func (c Config) limited(correction *Node) *Node {
	if c.Bound == 0 {
		return correction
	}
	return MulScalar(Tanh(DivScalar(correction, c.Bound)), c.Bound)
}

// pairStates returns [rows, pairWidth, nodes·nodes].
func pairStates(p nn.Params, s states) *Node {
	d := nn.Dims(s.pairs)
	ends := bothEnds(Transpose(nn.Linear(p.In("ends"), s.nodes, pairWidth), 1, 2))
	return nn.SiLU(Add(Reshape(ends, d[0], pairWidth, -1), mix(p.In("measures"), Reshape(s.pairs, d[0], d[1], -1), pairWidth, 2)))
}

// mix is a linear layer over the channels of pairs: [rows, in, pairs] → [rows, out, pairs].
func mix(p nn.Params, x *Node, out int, gain float64) *Node {
	d := nn.Dims(x)
	return product(BroadcastToDims(p.Get("weight", nn.FanIn(d[1], gain), 1, out, d[1]), d[0], out, d[1]), x)
}

// bothEnds gives each pair the sum of its nodes' values: [..., nodes] → [..., nodes, nodes].
func bothEnds(x *Node) *Node { return Add(InsertAxes(x, -1), InsertAxes(x, -2)) }

// signed turns a chance into the mean of a variable that is +1 or -1.
func signed(chance *Node) *Node { return MinusOne(MulScalar(chance, 2)) }

// misfit is an error that the network adds on purpose to every pair of a graph that does not fit the class: [rows, K].
//
// Under little noise the graph is plain to see, but every class restores it perfectly, so the classes' errors
// could not differ without this term. It fades out at the noise levels where sampling decides the edges.
func (c Config) misfit(p nn.Params, in Input, g soft, s states) *Node {
	nodes := nn.SiLU(nn.Linear(p.In("nodes"), s.nodes, c.Width))
	pooled := Mul(g.mean(nodes, 1), Sqrt(DivScalar(g.size, 8)))
	all := nn.ScaledLinear(p.In("classes"), pooled, c.Classes, small) // [rows, 1, Classes]
	all = Sub(all, ReduceAndKeep(all, ReduceMean, -1))
	logit := ReduceSum(Mul(OneHot(in.Class, c.Classes, all.DType()), all), -1)
	cost := Add(logit, Sqrt(OnePlus(Square(logit)))) // positive, and about e^logit near 0

	sigma := expand(in.Sigma, 2)
	cOut := Div(sigma, Sqrt(OnePlus(MulScalar(Square(sigma), 4))))
	fade := Reciprocal(OnePlus(Square(Square(DivScalar(sigma, 0.5)))))
	return Mul(Mul(cOut, fade), Sqrt(AddScalar(DivScalar(cost, c.Sharpness), 1e-9))) // the weighted error is the square of this over cOut
}
