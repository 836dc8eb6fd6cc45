package backbone

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

func init() { kinds["gine"] = Kind{Layer: gine} }

// gine is [gin] with the edges' features in its messages (Hu et al. 2020). Without any, the two are the same.
// [graphs, nodes, particles, width] → the same.
func gine(p nn.Params, g *Graphs, h *Node) *Node { return ginUpdate(p, h, g.SumMessages(p, h)) }
