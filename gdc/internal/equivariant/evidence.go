package equivariant

// What each noisy variable says by itself. A variable is +1 or -1 plus normal noise,
// so x is e^(2x/σ²) times as likely under +1 as under -1. The rest is Bayes' rule.

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// evidence returns 2x/σ²: x is [rows, ...] and sigma is [rows].
func evidence(x, sigma *Node) *Node {
	return Mul(x, expand(MulScalar(Reciprocal(Square(sigma)), 2), x.Rank()))
}

// expand appends axes of length 1.
func expand(x *Node, rank int) *Node {
	for x.Rank() < rank {
		x = InsertAxes(x, -1)
	}
	return x
}

// columns cuts an axis into the label columns, which have so many values each.
func columns(x *Node, axis int, values []int) (parts []*Node) {
	first := 0
	for _, count := range values {
		parts = append(parts, SliceAxis(x, axis, AxisRange(first, first+count)))
		first += count
	}
	return parts
}

// softmax returns the chances along an axis, and the logarithm of the sum that normalised them, with that axis of length 1.
func softmax(logits *Node, axis int) (chances, logSum *Node) {
	top := StopGradient(ReduceAndKeep(logits, ReduceMax, axis))
	weights := Exp(Sub(logits, top))
	sum := ReduceAndKeep(weights, ReduceSum, axis)
	return Div(weights, sum), Add(top, Log(sum))
}

// nodeLabels returns the chance of each label in each column. logits and the result are [..., labels].
func (c Config) nodeLabels(logits *Node) *Node {
	parts := columns(logits, logits.Rank()-1, c.NodeLabels)
	for i, part := range parts {
		parts[i], _ = softmax(part, part.Rank()-1)
	}
	return Concatenate(parts, -1)
}

// edgeLabels takes the labels' evidence and their prior logits, which broadcast to [rows, K, labels, nodes, nodes]. It returns
// each label's chance if the pair is an edge, in that shape, and what the labels add to the edge's logit, as [rows, K, nodes, nodes].
func (c Config) edgeLabels(evidence, prior *Node) (chances, logit *Node) {
	parts, priors := columns(Add(evidence, prior), 2, c.EdgeLabels), columns(prior, 2, c.EdgeLabels)
	logit = ScalarZero(evidence.Graph(), evidence.DType())
	for i, part := range parts {
		var after *Node
		parts[i], after = softmax(part, 2)
		_, before := softmax(priors[i], 2)
		logit = Add(logit, Sub(after, before))
	}
	return Concatenate(parts, 2), Squeeze(logit, 2)
}

// soft is a graph whose edges and labels are chances.
type soft struct {
	mask       *Node // [rows, nodes, 1]
	size       *Node // [rows, 1, 1]: the node count, but at least 1
	pairs      *Node // [rows, nodes, nodes]: 1 for two different real nodes
	logits     *Node // [rows, nodes, nodes]: of the edges
	edgeLabels *Node // [rows, labels, nodes, nodes]: the chance of an edge with that label, or nil
	features   []*Node
}

// soften reads the noisy graph.
func (c Config) soften(in Input) soft {
	n := nn.Dims(in.Mask)[1]
	g := soft{mask: InsertAxes(in.Mask, -1)}
	g.size = MaxScalar(ReduceAndKeep(g.mask, ReduceSum, 1), 1)
	offDiagonal := OneMinus(ConvertDType(Diagonal(in.Mask.Graph(), n), in.Mask.DType()))
	g.pairs = Mul(Mul(g.mask, InsertAxes(in.Mask, 1)), InsertAxes(offDiagonal, 0))
	g.logits = in.edgeLogits()
	if in.EdgeLabels != nil {
		chances, logit := c.edgeLabels(InsertAxes(evidence(in.EdgeLabels, in.Sigma), 1), expand(InsertAxes(in.EdgeLabelPrior, 1), 5))
		g.logits = Add(g.logits, Squeeze(logit, 1))
		g.edgeLabels = Mul(Squeeze(chances, 1), InsertAxes(g.adjacency(), 1))
	}
	if in.NodeLabels != nil {
		share := Exp(InsertAxes(in.NodeLabelPrior, 1))
		standardised := Mul(Sub(c.nodeLabels(in.nodeLogits()), share), inverseRoot(AddScalar(share, 0.02)))
		g.features = append(g.features, standardised)
	}
	if in.Attributes != nil {
		g.features = append(g.features, Div(in.Attributes, Sqrt(OnePlus(Square(expand(in.Sigma, 3))))))
	}
	if in.Given != nil {
		g.features = append(g.features, in.Given)
	}
	return g
}

// edgeLogits leaves out the edges' labels: [rows, nodes, nodes].
func (in Input) edgeLogits() *Node {
	return Add(evidence(in.Adjacency, in.Sigma), expand(in.EdgePrior, 3))
}

// nodeLogits is [rows, nodes, labels].
func (in Input) nodeLogits() *Node {
	return Add(evidence(in.NodeLabels, in.Sigma), InsertAxes(in.NodeLabelPrior, 1))
}

// adjacency is the chance of each edge: [rows, nodes, nodes].
func (g soft) adjacency() *Node { return Mul(Sigmoid(g.logits), g.pairs) }

// mean averages x, [rows, nodes, any], over the real nodes if axis is 1. Over axis 2, x must be 0 on padding. It keeps the axis.
func (g soft) mean(x *Node, axis int) *Node {
	return Div(ReduceAndKeep(Mul(x, g.mask), ReduceSum, axis), g.size)
}
