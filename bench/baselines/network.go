package baselines

import (
	"fmt"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/nn"
)

// network is all that decides the computation, apart from the shapes of its inputs. Its Nodes is resolved.
type network struct {
	arch *architecture
	structure
	outputs int
}

func (m *model) network() network {
	n := network{m.arch, m.config.structure, max(1, m.learnt.Outputs())}
	n.Nodes = m.learnt.LaidOut
	return n
}

// key identifies one of the network's programs.
func (n network) key(program string) string {
	return fmt.Sprintf("baseline %s %s %v %d", n.arch.name, program, n.structure, n.outputs)
}

// batch is the tensors of [source.inputs] inside a computation.
// Node states are [graphs, nodes, 1, width], as the layers of package backbone take them.
type batch struct {
	*backbone.Graphs
	scale *Node   // [graphs, 1]: the node count over its mean in training, which turns a mean into a sum
	extra []*Node // [graphs, ...]: the architecture's own inputs
}

// embed runs the architecture on the tensors of [source.inputs]: → [graphs, size], and [graphs] or nil.
func (n network) embed(p nn.Params, in []*Node) (embedding, penalty *Node) {
	g, rest := backbone.Read(in, false)
	return n.arch.embed(p, n, batch{g, rest[0], rest[1:]})
}

// head maps [graphs, size] to [graphs, outputs]. kept is nil, or dropout's factors [graphs, inputs of the last layer].
func (n network) head(p nn.Params, x, kept *Node) *Node {
	if n.arch.hidden != nil {
		for i, width := range n.arch.hidden(n.Width) {
			x = relu(linear(p.In("head%d", i), x, max(1, width)))
		}
	}
	if kept != nil {
		x = Mul(x, kept)
	}
	return nn.ScaledLinear(p.In("output"), x, n.outputs, 0.1)
}

// lastInputs counts the inputs of the last layer, whose weight and bias end the layout.
func lastInputs(layout nn.Layout) int { return layout[len(layout)-2].Shape[0] }

// layout lists the weights, which are the same for every shape.
func (m *model) layout() (nn.Layout, error) {
	n := m.network()
	tensors, err := m.blankInputs()
	if err != nil {
		return nil, err
	}
	defer backend.Free(tensors...)
	layout, err := nn.Declare(func(g *Graph, p nn.Params) {
		in := make([]*Node, len(tensors))
		for i, t := range tensors {
			in[i] = Zeros(g, t.Shape())
		}
		embedding, _ := n.embed(p, in)
		n.head(p, embedding, nil)
	})
	if size := layout.Size(); size > mostWeights {
		return nil, fmt.Errorf("these settings make a network of %d weights, and the limit is %d", size, mostWeights)
	}
	return layout, err
}
