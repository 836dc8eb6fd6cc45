package backbone

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

func init() { kinds["pna"] = Kind{Layer: pna, NeedsArcs: true} }

// pna takes the mean, deviation, maximum and minimum of the messages, each as it is, times ln(1+degree) and
// over it (Corso et al. 2020). The weights absorb the paper's constant δ. [graphs, nodes, particles, width] → the same.
func pna(p nn.Params, g *Graphs, h *Node) *Node {
	width, degree := nn.Channels(h), MaxScalar(g.Degree, 1)
	messages := g.Messages(p, nn.Project(p.In("message"), h, width))
	mean := Div(g.SumArcs(messages), degree)
	deviation := Sqrt(AddScalar(Div(g.SumArcs(Square(Sub(messages, g.Targets(mean)))), degree), 1e-3))
	all := Concatenate([]*Node{mean, deviation, g.MaxArcs(messages), Neg(g.MaxArcs(Neg(messages)))}, -1)

	scaled, scale := Split(nn.Project(p.In("mix"), all, 3*width), 3, 3), Log1p(degree)
	return Add(Add(nn.Project(p.In("self"), h, width), scaled[0]), Add(Mul(scaled[1], scale), Div(scaled[2], scale)))
}
