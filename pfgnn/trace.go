package pfgnn

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/learn"
)

// Particle is one colouring of a graph in the course of a search.
type Particle struct {
	Path    []int   // the nodes that it has individualised, in order
	Weight  float64 // after the observation; the weights of one step add up to 1
	Colours []int   // for each node, the first node that has the same state
}

// Trace returns the particles of the first draw on each graph, by graph and then by step. Step 0
// has one, since all start equal. It sums as under Exact, and Paths may not be [All].
func (m *Model) Trace(ctx context.Context, data *graphs.Dataset, options ...learn.Option) ([][][]Particle, error) {
	if m.config.enumerates() {
		return nil, fmt.Errorf("a trace follows particles, so it needs paths=%s or paths=%s", Sample, Distinct)
	}
	exact := *m
	exact.config.Exact = true
	s, src, err := exact.start(ctx, data, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	traces := make([][][]Particle, len(data.Graphs))
	for i, g := range data.Graphs {
		noise := s.noise(src, []int{i}, 1, func(int) *rand.Rand { return s.random(g, 0) })
		out, err := s.eval(ctx, "trace", slices.Concat(s.inputs(src, []int{i}, 1), noise), traceOutputs)
		if err != nil {
			return nil, err
		}
		traces[i] = readTrace(out, g.Nodes, m.config.Width)
	}
	return traces, nil
}

// traceOutputs returns the states and weights of each belief, and after the first also its parents and nodes.
func traceOutputs(n network, p nn.Params, in []*graph.Node) (out []*graph.Node) {
	for t, b := range n.run(p, in) {
		if out = append(out, b.states, graph.Softmax(b.logWeights, 1)); t > 0 {
			out = append(out, b.parents, b.nodes)
		}
	}
	return out
}

func readTrace(out [][]float64, nodes, width int) [][]Particle {
	before := []Particle{{Weight: 1, Colours: colours(out[0], nodes, width, width)}}
	steps := [][]Particle{before}
	for step := range slices.Chunk(out[2:], 4) {
		states, weights, parents, chosen := step[0], step[1], step[2], step[3]
		particles := make([]Particle, len(weights))
		for k := range particles {
			path := append(slices.Clone(before[int(parents[k])].Path), int(chosen[k]))
			particles[k] = Particle{path, weights[k], colours(states[k*width:], nodes, len(weights)*width, width)}
		}
		// Where there are fewer paths than particles, the rest lie in the padding.
		before, steps = particles, append(steps, slices.DeleteFunc(slices.Clone(particles), func(p Particle) bool {
			return slices.Max(p.Path) >= nodes
		}))
	}
	return steps
}

// colours groups the nodes by their states, which start a stride apart.
func colours(states []float64, nodes, stride, width int) []int {
	first, result := map[string]int{}, make([]int, nodes)
	for v := range result {
		key := fmt.Sprint(states[v*stride:][:width])
		if _, known := first[key]; !known {
			first[key] = v
		}
		result[v] = first[key]
	}
	return result
}
