package baselines

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/nn"
)

func init() {
	register(&architecture{name: "gin", defaults: "width=32 layers=4 norm=layer pooling=sum dropout=0", embed: gin})
}

// gin is the graph isomorphism network of Xu et al. 2019, after one MLP on the features. A linear
// head on its embedding is the paper's sum of per-layer logits. → [graphs, (1+layers)·width].
func gin(p nn.Params, n network, b batch) (embedding, penalty *Node) {
	finish := func(p nn.Params, z *Node) *Node { // the MLP from its first linear layer on
		z = relu(n.Norm.Apply(p.In("norm1"), b.Graphs, z))
		return relu(n.Norm.Apply(p.In("norm2"), b.Graphs, linear(p.In("out"), z, n.Width)))
	}
	h := finish(p.In("input"), linear(p.In("input"), b.Features, n.Width))
	pooled := []*Node{b.pool(n.Pooling, h)}
	for i := range n.Layers {
		p := p.In("layer%d", i)
		h = finish(p, shift(p, backbone.Named("gin").Layer(p, b.Graphs, h)))
		pooled = append(pooled, b.pool(n.Pooling, h))
	}
	return Concatenate(pooled, 1), nil
}
