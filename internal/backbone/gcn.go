package backbone

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

func init() { kinds["gcn"] = Kind{Layer: gcn} }

// gcn is D^-½ (A+I) D^-½ H W (Kipf and Welling 2017): [graphs, nodes, particles, width] → the same.
func gcn(p nn.Params, g *Graphs, h *Node) *Node {
	scale := Reciprocal(Sqrt(OnePlus(g.Degree)))
	h = Mul(h, scale)
	return nn.Project(p.In("mix"), Mul(Add(h, g.SumMessages(p, h)), scale), nn.Channels(h))
}
