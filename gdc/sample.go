package gdc

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/graphnb/graphnb/gdc/internal/order"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

const (
	mostTemplates = 256 // for each class
	mostSamples   = 1_000_000
)

// remember keeps what is known of each class beside the weights: its count, and templates for
// sampling. A template is a training graph's node count and, in one order, its clean features.
func (m *Model) remember(items []*item, seed uint64) {
	l, given, r := &m.learnt, m.architecture().given, rng.New(seed, "templates")
	members := make([][]*item, len(l.Classes))
	for _, i := range r.Perm(len(items)) {
		members[items[i].class] = append(members[items[i].class], items[i])
	}
	l.Counts, l.Templates = make([]int, len(members)), make([][]int, len(members))
	for class, list := range members {
		l.Counts[class] = len(list)
		for _, it := range list[:min(len(list), mostTemplates)] {
			l.Templates[class] = append(l.Templates[class], it.Nodes)
			for _, v := range it.order(r) {
				l.given = append(l.given, it.codes[v*given:][:given]...)
			}
		}
	}
}

// templateNodes counts the nodes of the templates before template i of a class.
func (m *Model) templateNodes(class, i int) int {
	sizes := slices.Concat(m.learnt.Templates[:class]...)
	if i > 0 {
		sizes = append(sizes, m.learnt.Templates[class][:i]...)
	}
	total := 0
	for _, n := range sizes {
		total += n
	}
	return total
}

// Sample implements [learn.Sampler] with EDM's stochastic sampler, or for the equivariant denoiser an ancestral one. Node counts,
// and clean features, are those of training graphs of the class; diffused features and edge labels are generated.
// Only the objectives [Den] and [Sum] teach a model to generate.
func (m *Model) Sample(ctx context.Context, class string, count int, options ...learn.Option) (*graphs.Dataset, error) {
	index, err := m.classIndex(class)
	if err != nil {
		return nil, err
	}
	templates, a := m.learnt.Templates[index], m.architecture()
	if len(templates) == 0 {
		return nil, fmt.Errorf("the model was trained on no graph of class %q", class)
	}
	if count < 0 || count > mostSamples {
		return nil, fmt.Errorf("the count must lie between 0 and %d, not %d", mostSamples, count)
	}
	s, err := m.open(ctx, learn.Resolve(options...))
	if err != nil {
		return nil, err
	}
	defer s.Close()
	m.warnUnlessGenerative(s.options)

	data := &graphs.Dataset{Name: "samples of class " + class, NodeColumns: m.learnt.Nodes.Columns(), EdgeColumns: m.learnt.Edges.Columns()}
	items := make([]*item, count)
	for i := range items {
		t := rng.New(s.options.Seed, "template", uint64(index), uint64(i)).IntN(len(templates))
		g := &graphs.Graph{Name: fmt.Sprintf("sample %d", i+1), Nodes: templates[t], Label: class}
		items[i] = &item{Graph: g, class: index, key: uint64(i), codes: make([]float32, g.Nodes*a.diffused)}
		if a.given > 0 {
			items[i].codes = m.learnt.given[m.templateNodes(index, t)*a.given:][:g.Nodes*a.given]
		}
		data.Graphs = append(data.Graphs, g)
	}
	if err := s.sample(ctx, a, items, s.decode); err != nil {
		return nil, err
	}
	return data, nil
}

// sample draws the free variables of each item, and passes its padded row to done.
func (s *session) sample(ctx context.Context, a architecture, items []*item, done func(it *item, x []float32, r row)) error {
	sizes := s.buckets(items, 0)
	var chunks [][]int
	for _, group := range train.Group(sizes) {
		chunks = slices.AppendSeq(chunks, slices.Chunk(group, s.capacity(sizes[group[0]])))
	}
	progress := learn.Progress{Stage: "sampling", Total: len(chunks) * s.config.Sampling}
	for _, chunk := range chunks {
		size := sizes[chunk[0]]
		b, generators := a.newBatch(s.capacity(size), size, 1), make([]*rand.Rand, len(chunk))
		for row, i := range chunk {
			b.setGraph(row, items[i], order.None(items[i].Graph)(nil))
			b.setClasses(row, items[i].class)
			generators[row] = s.random(items[i], "sample", uint64(items[i].class))
		}
		x, err := a.sample(func(x []float32, t float64) ([]float32, error) {
			return s.denoised(ctx, b.at(x, t))
		}, func() []float32 {
			for row, r := range generators {
				b.setNoise(row, 1, r.NormFloat64)
			}
			return b.noise
		}, s.config.Sampling, func() {
			progress.Done++
			s.options.Progress(progress)
		})
		if err != nil {
			return err
		}
		if !archive.Finite(x) {
			return nn.ErrNotFinite
		}
		for row, i := range chunk {
			done(items[i], b.of(x, row), b.row)
		}
	}
	return nil
}

// decode rounds a sampled row to edges and features.
func (s *session) decode(it *item, x []float32, r row) {
	var edgeCodes []float32
	for u := range it.Nodes {
		for v := u + 1; v < it.Nodes; v++ {
			if x[r.pair(u, v)] > 0 {
				it.Edges = append(it.Edges, graphs.Edge{U: u, V: v})
				for l := range r.edgeLabels {
					edgeCodes = append(edgeCodes, x[r.label(u, v, l)])
				}
			}
		}
	}
	codes := it.codes
	if s.config.Features == FeaturesDiffused {
		codes = x[r.feature(0, 0):]
	}
	it.NodeFeatures = s.learnt.Nodes.Decode(codes, it.Nodes)
	it.EdgeFeatures = s.learnt.Edges.Decode(edgeCodes, len(it.Edges))
}
