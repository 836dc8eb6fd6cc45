package backbone

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

func init() { kinds["gnnml1"] = Kind{Layer: gnnml1} }

// gnnml1 is H W₁ + A H W₂ + H W₃ ⊙ H W₄ (Balcilar et al. 2021): [graphs, nodes, particles, width] → the same.
func gnnml1(p nn.Params, g *Graphs, h *Node) *Node {
	project := func(name string, x *Node) *Node { return nn.Project(p.In("%s", name), x, nn.Channels(h)) }
	product := Mul(project("left", h), project("right", h))
	return Add(Add(project("self", h), project("neighbours", g.SumMessages(p, h))), product)
}
