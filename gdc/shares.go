package gdc

// What the equivariant denoiser is told of the training graphs, and which of the edges' labels it diffuses.

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/features"
)

// shares says how common edges and labels are.
type shares struct {
	Degree     float64   `json:"degree"`      // the mean
	NodeLabels []float32 `json:"node_labels"` // the logarithm of each diffused label's share
	EdgeLabels []float32 `json:"edge_labels"`
	Sharpness  float64   `json:"sharpness"` // the scale of the errors under the first training's objective
}

// diffusedLabels counts the values of all label columns that are diffused.
func (m *Model) diffusedLabels() (nodes, edges int) {
	if m.config.Features == FeaturesDiffused {
		nodes = m.learnt.Nodes.Width() - len(m.learnt.Nodes.Attributes)
	}
	return nodes, m.learnt.Edges.Width()
}

func (m *Model) fitShares(data *graphs.Dataset) *shares {
	nodes, edges := 0, 0
	for _, g := range data.Graphs {
		nodes, edges = nodes+g.Nodes, edges+len(g.Edges)
	}
	s := &shares{Degree: 2 * float64(edges) / float64(max(1, nodes)), Sharpness: m.config.errorScale()}
	if m.config.Features == FeaturesDiffused {
		s.NodeLabels = logShares(m.learnt.Nodes, data)
	}
	s.EdgeLabels = logShares(m.learnt.Edges, data)
	return s
}

// logShares returns the logarithm of each label's share of its column, in the data that e was fitted on.
func logShares(e features.Encoder, data *graphs.Dataset) []float32 {
	bound, _ := e.BindAmong(data, func(string) {}) // it has these columns
	counts, rows := make([]float64, e.Width()-len(e.Attributes)), 0
	for i := 0; i < len(data.Graphs) && len(counts) > 0; i++ {
		for code := range slices.Chunk(bound.Encode(data.Graphs[i], 0), e.Width()) {
			rows++
			for label := range counts {
				counts[label] += float64(code[label])
			}
		}
	}
	logs := make([]float32, len(counts))
	for i, count := range counts {
		logs[i] = float32(math.Log((count + 1) / float64(rows+1)))
	}
	return logs
}

// mostEdgeLabels bounds the values of all diffused edge columns together. Each value takes a matrix of its own.
const mostEdgeLabels = 24

// fitEdgeLabels returns an encoder of the label columns that fit the bound, and warns of the edges' other features.
func fitEdgeLabels(data *graphs.Dataset, warn func(string)) features.Encoder {
	all, kept := features.FitEdges(data), features.Encoder{Edges: true}
	for _, column := range all.Labels {
		if kept.Width()+len(column.Values) > mostEdgeLabels {
			warn(fmt.Sprintf("gdc does not use the edge column %q, since it takes at most %d different edge labels", column.Column, mostEdgeLabels))
		} else {
			kept.Labels = append(kept.Labels, column)
		}
	}
	if len(all.Attributes) > 0 {
		warn("gdc does not use the edges' attributes")
	}
	return kept
}

// checkShares holds a loaded model's shares to its settings and features.
func (m *Model) checkShares() error {
	s, e := m.learnt.Shares, m.learnt.Edges
	nodes, edges := m.diffusedLabels()
	switch {
	case !m.config.isEquivariant() && s == nil && edges == 0:
		return nil
	case !m.config.isEquivariant() || s == nil || len(s.NodeLabels) != nodes || len(s.EdgeLabels) != edges || !(s.Sharpness > 0):
		return errors.New("its labels' shares do not match its settings")
	case edges > mostEdgeLabels || edges > 0 && !e.Edges || e.Whole || e.Padding+m.learnt.Nodes.Padding+len(e.Attributes) > 0:
		return errors.New("its edge labels do not match its settings")
	}
	return e.Check()
}
