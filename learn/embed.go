package learn

import (
	"context"

	"github.com/graphnb/graphnb/graphs"
)

// Embedder is a model that maps each graph to a vector.
type Embedder interface {
	// Embed returns one vector for each graph, in order, all of one length. A vector
	// depends on the model, the seed and its own graph, never on the other graphs.
	Embed(ctx context.Context, data *graphs.Dataset, options ...Option) ([][]float64, error)
}
