package baselines

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

func init() {
	register(&architecture{name: "size", defaults: "width=32 learning_rate=0.01", embed: size, hidden: oneHidden})
}

// size sees nothing but the logarithm of the node count: → [graphs, 1].
func size(_ nn.Params, _ network, b batch) (embedding, penalty *Node) {
	return Log(AddScalar(b.scale, 0.01)), nil
}
