package baselines

import (
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/learn"
)

// architecture is what sets one baseline apart. Only name, defaults and embed are required.
type architecture struct {
	name     string
	defaults string // "key=value ...": all the fields of [structure] that it has, and its changes to the training

	// embed returns each graph's vector [graphs, size], and a term [graphs] for training to add to the loss, or nil.
	embed func(p nn.Params, n network, b batch) (embedding, penalty *graph.Node)
	// hidden returns the widths of the ReLU layers between the embedding and the outputs.
	hidden func(width int) []int

	// analyse returns inputs that are costly, so they are computed once for each graph.
	// describe, in its place, returns inputs that are large or random, so they are made anew for each batch.
	// They are padded to shape, zeros stand for an empty graph, and they become [batch.extra].
	analyse  func(n network, g *graphs.Graph, shape backbone.Shape) ([]array, error)
	describe func(n network, g *graphs.Graph, shape backbone.Shape, edges features.Bound, r *rand.Rand) []array

	// entries counts the numbers that one layer holds for one graph, if that is not width for each node and arc.
	entries   func(n network, shape backbone.Shape) int
	mostNodes int // for models whose cost is more than linear

	usesEdges bool // reads the edges' labels and attributes
	needsArcs bool // an adjacency matrix will not do
	seesOrder bool // renumbering a graph's nodes can change its embedding
}

// architectures is filled before main starts, by each one's file.
var architectures = map[string]*architecture{}

func register(a *architecture) {
	architectures[a.name] = a
	learn.Register(learn.Kind{
		Name: a.name,
		New:  func(settings ...string) (learn.Model, error) { return asLearn(a.newModel(settings...)) },
		Load: func(path string) (learn.Model, error) { return asLearn(a.load(path)) },
	})
}

func asLearn(m *model, err error) (learn.Model, error) {
	if err != nil {
		return nil, err
	}
	return m, nil
}
