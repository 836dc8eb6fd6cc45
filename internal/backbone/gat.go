package backbone

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

func init() { kinds["gat"] = Kind{Layer: gat, NeedsArcs: true} }

// gat attends to a node and its neighbours (Veličković et al. 2018), with a head for
// every 16 channels where they divide evenly: [graphs, nodes, particles, width] → the same.
func gat(p nn.Params, g *Graphs, h *Node) *Node {
	width, heads := nn.Channels(h), 1
	if width%16 == 0 {
		heads = width / 16
	}
	weigh := func(weights, values *Node) *Node { // [..., heads] and [..., width] → [..., width]
		byHead := Reshape(values, -1, heads, width/heads)
		return Reshape(Mul(byHead, Reshape(weights, -1, heads, 1)), nn.Dims(values)...)
	}
	attend := func(query, values *Node) *Node { // [..., heads] and [..., width] → [..., heads]
		logits := Add(query, nn.Project(p.In("key"), values, heads))
		leaky := Max(logits, MulScalar(logits, 0.2))
		return Exp(ClipScalar(leaky, -30, 30)) // the bound saves finding each node's largest
	}
	h = nn.Project(p.In("mix"), h, width)
	query, messages := nn.Project(p.In("query"), h, heads), g.Messages(p, h)
	own, others := attend(query, h), attend(g.Targets(query), messages)
	sum := Add(weigh(own, h), g.SumArcs(weigh(others, messages)))
	return weigh(Reciprocal(Add(own, g.SumArcs(others))), sum)
}
