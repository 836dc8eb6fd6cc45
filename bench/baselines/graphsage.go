package baselines

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

func init() {
	register(&architecture{name: "graphsage", defaults: "width=32 layers=3 aggregation=sum pooling=max", embed: graphSAGE, hidden: oneHidden})
}

// graphSAGE is Algorithm 1 of Hamilton et al. 2017 on whole neighbourhoods.
// All layers are read out, as by Errica et al. 2020. → [graphs, layers·width].
func graphSAGE(p nn.Params, n network, b batch) (embedding, penalty *Node) {
	h := b.Features
	var pooled []*Node
	for i := range n.Layers {
		p, messages := p.In("layer%d", i), h
		if n.Aggregation == "max" { // the paper's pooling aggregator
			messages = relu(linear(p.In("pool"), h, n.Width))
		}
		h = relu(linear(p, Concatenate([]*Node{h, aggregate(n.Aggregation, b.Graphs, messages)}, -1), n.Width))
		h = Div(h, Sqrt(AddScalar(ReduceAndKeep(Square(h), ReduceSum, -1), 1e-6)))
		pooled = append(pooled, b.pool(n.Pooling, h))
	}
	return Concatenate(pooled, 1), nil
}
