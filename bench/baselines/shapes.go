package baselines

import (
	"fmt"
	"slices"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/pfgnn"
)

// A training step keeps every layer's states for the gradient, at about 25 bytes an entry.
const (
	mostStates  = 1 << 21 // nodes + arcs of one graph
	mostEntries = 1 << 27 // of one graph, over all layers
	stepEntries = 1 << 25 // a training batch is cut to this
	passEntries = 1 << 19 // and one for prediction to this, which is about what fits the processor's cache
)

func (m *model) needsArcs() bool {
	return m.arch.needsArcs || m.config.Aggregation == "max" || m.learnt.Edges.Width() > 0
}

// fitShapes returns few shapes that hold the graphs, but for those that are too large.
func (m *model) fitShapes(list []*graphs.Graph) []backbone.Shape {
	list = slices.DeleteFunc(slices.Clone(list), func(g *graphs.Graph) bool {
		return m.checkSize(g.Nodes, backbone.ShapeOf(g, m.needsArcs())) != nil
	})
	return slices.DeleteFunc(backbone.FitShapes(list, m.needsArcs(), m.config.Shapes), func(s backbone.Shape) bool {
		return m.checkSize(s.Nodes, s) != nil // merging two shapes can pass a limit that neither did
	})
}

// shapeOf returns the first of training's shapes that holds g, or else a standard one.
func (m *model) shapeOf(g *graphs.Graph) backbone.Shape {
	for _, shape := range m.learnt.Shapes {
		if shape.Holds(g) {
			return shape
		}
	}
	return backbone.ShapeOf(g, m.needsArcs())
}

// checkSize refuses a graph of so many nodes, padded to shape, with an error that [pfgnn.Distinguish] knows.
func (m *model) checkSize(nodes int, shape backbone.Shape) error {
	if most := m.arch.mostNodes; most > 0 && nodes > most {
		return fmt.Errorf("%w for %s: it has %d nodes, and the limit is %d", pfgnn.ErrTooLarge, m.arch.name, nodes, most)
	}
	if shape.Size() > mostStates {
		return fmt.Errorf("%w for %s: it is padded to %d nodes and arcs, and the limit is %d", pfgnn.ErrTooLarge, m.arch.name, shape.Size(), mostStates)
	}
	if entries := m.entries(shape); entries > mostEntries {
		return fmt.Errorf("%w for %s with these settings: its layers would hold %d numbers, and the limit is %d", pfgnn.ErrTooLarge, m.arch.name, entries, mostEntries)
	}
	return nil
}

// entries counts the numbers that all layers hold for one graph.
func (m *model) entries(shape backbone.Shape) int {
	each := shape.Size() * m.config.Width
	if m.arch.entries != nil {
		each = m.arch.entries(m.network(), shape)
	}
	return each * (1 + m.config.Layers)
}

// stepCount returns the graphs in a training batch. Large shapes tend to have few graphs, so theirs are smaller.
func (m *model) stepCount(shape backbone.Shape) int {
	batch := m.config.Batch
	return max(1, min(batch, batch*backbone.LargestMatrix/shape.Nodes, stepEntries/m.entries(shape)))
}

// passCount returns the graphs in a batch for prediction.
func (m *model) passCount(shape backbone.Shape) int {
	return max(1, min(32, passEntries/m.entries(shape)))
}
