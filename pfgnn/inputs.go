package pfgnn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/train"
)

// ErrTooLarge is wrapped by the error for a graph, or a tree of paths, that is past a limit.
var ErrTooLarge = errors.New("too large")

// These bound one graph, and keep a pass within a few GB.
const (
	mostStates  = 1 << 21 // nodes + arcs
	mostEntries = 1 << 27 // states × particles × width
)

// source is a data set that has been checked and matched to the model's features.
type source struct {
	*graphs.Dataset
	nodes, edges features.Bound
	positions    features.Positions
	shapes       []backbone.Shape // of each graph
}

// prepare refuses what the model cannot take, before any work is done.
func (m *Model) prepare(data *graphs.Dataset, warn func(string)) (s *source, err error) {
	if err := data.Check(); err != nil {
		return nil, err
	}
	s = &source{Dataset: data, shapes: make([]backbone.Shape, len(data.Graphs))}
	for i, g := range data.Graphs {
		s.shapes[i] = m.shapeOf(g)
		if err := m.checkSize(g, s.shapes[i]); err != nil {
			return nil, fmt.Errorf("graph %s is %w", data.GraphName(i), err)
		}
	}
	if s.nodes, err = m.learnt.Nodes.Bind(data, warn); err != nil {
		return nil, err
	}
	if m.config.Shells > 0 {
		if s.positions, err = m.learnt.Space.bind(data); err != nil {
			return nil, err
		}
	}
	if !backbone.Named(m.config.Backbone).IgnoresEdges {
		s.edges, err = m.learnt.Edges.Bind(data, warn)
	}
	return s, err
}

func (m *Model) needsArcs() bool {
	return backbone.Named(m.config.Backbone).NeedsArcs || m.learnt.Edges.Width() > 0
}

// shapeOf returns the first of training's shapes that holds g, or else a standard one.
// Exact always takes those, as they are never ragged; see [session.enumerate].
func (m *Model) shapeOf(g *graphs.Graph) backbone.Shape {
	for _, shape := range m.learnt.Shapes {
		if shape.Holds(g) && !m.config.Exact {
			return shape
		}
	}
	if m.config.Exact && (g.Nodes == 31 || g.Nodes == 32) { // XLA rounds the last of exactly 32 nodes differently
		g = &graphs.Graph{Nodes: 33, Edges: g.Edges}
	}
	return backbone.ShapeOf(g, m.needsArcs())
}

func (m *Model) checkSize(g *graphs.Graph, shape backbone.Shape) error {
	c := m.config
	if c.Shells > 0 && g.Nodes > mostPlaced {
		return fmt.Errorf("%w: it has %d nodes, and the limit is %d with shells", ErrTooLarge, g.Nodes, mostPlaced)
	}
	if most := min(mostStates, mostEntries/(c.particles()*c.Width)); c.states(shape) > most {
		return fmt.Errorf("%w: its %d nodes and %d edges are padded to %d states, and the limit is %d at this width and number of particles",
			ErrTooLarge, g.Nodes, len(g.Edges), c.states(shape), most)
	}
	paths := math.Pow(float64(g.Nodes), float64(c.Depth))
	if work := paths * float64(g.Nodes+len(g.Edges)) * float64(c.Layers); c.enumerates() && work > c.MaxWork {
		return fmt.Errorf("%w to enumerate: its %d nodes have %.6g paths of depth %d, which take %.3g updates, and the limit is %.3g (max_work)",
			ErrTooLarge, g.Nodes, paths, c.Depth, work, c.MaxWork)
	}
	return nil
}

func (c Config) enumerates() bool { return c.Depth > 0 && c.Paths == All }
func (c Config) samples() bool    { return c.Depth > 0 && c.Paths != All }

// particles returns the fewest that a pass can hold for one graph.
func (c Config) particles() int {
	if c.samples() {
		return c.Particles
	}
	return 1
}

// buckets numbers the graphs' shapes, for [train.Group] and [train.Batches].
func (s *source) buckets() (buckets []int, shapes []backbone.Shape) {
	numbers := map[backbone.Shape]int{}
	for _, shape := range s.shapes {
		if _, known := numbers[shape]; !known {
			numbers[shape], shapes = len(shapes), append(shapes, shape)
		}
		buckets = append(buckets, numbers[shape])
	}
	return buckets, shapes
}

// groups returns the positions of the graphs of each shape.
func (s *source) groups() [][]int {
	buckets, _ := s.buckets()
	return train.Group(buckets)
}

// inputs returns the tensors that describe some graphs of one shape, padded to count graphs.
// [network.run] expects the paths after them: from [Model.noise] or [treeTensors].
func (m *Model) inputs(s *source, indices []int, count int) []*backend.Tensor {
	list, scales := make([]*graphs.Graph, len(indices)), make([]float32, count)
	for row, i := range indices {
		if list[row], scales[row] = s.Graphs[i], 1; m.config.Pooling == "sum" {
			scales[row] = float32(float64(s.Graphs[i].Nodes) / m.learnt.MeanNodes)
		}
	}
	shape := s.shapes[indices[0]]
	tensors := backbone.Batch(list, count, shape, s.nodes, s.edges)
	if m.config.Shells > 0 {
		tensors = append(tensors, backbone.Distances(list, count, shape.Nodes, s.positions, m.learnt.Space.Spacing))
	}
	return append(tensors, backend.Floats(scales, count, 1, 1))
}

// noise returns the random numbers of [network.filter] for the same graphs. Padding takes none, so it changes no draw.
func (m *Model) noise(s *source, indices []int, count int, random func(row int) *rand.Rand) []*backend.Tensor {
	if !m.config.samples() {
		return nil
	}
	depth, k, size := m.config.Depth, m.config.Particles, s.shapes[indices[0]].Nodes
	gumbel, uniform := make([]float32, count*depth*k*size), make([]float32, count*depth*k)
	for row, i := range indices {
		r := random(row)
		for at := row * depth * k; at < (row+1)*depth*k; at++ {
			uniform[at] = float32(r.Float64())
			for v := range s.Graphs[i].Nodes {
				gumbel[at*size+v] = float32(-math.Log(r.ExpFloat64() + 1e-30))
			}
		}
	}
	return []*backend.Tensor{backend.Floats(gumbel, count, depth, k, size), backend.Floats(uniform, count, depth, k)}
}
