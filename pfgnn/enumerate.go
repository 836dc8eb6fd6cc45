package pfgnn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// enumerate is [session.sample] over all paths. It takes a subtree at a time, so its memory does not grow with their number.
func (s *session) enumerate(ctx context.Context, src *source, group []int, embeddings [][]float64, finished func()) error {
	c, size := s.config, src.shapes[group[0]].Nodes
	widths := treeWidths(size, c.Depth, max(1, min(s.passStates()/size, mostEntries/(c.states(src.shapes[group[0]])*c.Width))))
	for t := range widths {
		widths[t] = (widths[t] + 31) / 32 * 32 // XLA rounds some rows of a smaller or ragged array differently, which would spoil Exact
	}
	for _, i := range group {
		if err := s.enumerateGraph(ctx, src, i, widths, embeddings[i]); err != nil {
			return err
		}
		finished()
	}
	return nil
}

func (s *session) enumerateGraph(ctx context.Context, src *source, i int, widths []int, embedding []float64) error {
	c := s.config
	logTotals := slices.Repeat([]float64{math.Inf(-1)}, 1+c.Depth)
	for part := range subtrees(max(1, src.Graphs[i].Nodes), widths) {
		out, err := s.search(ctx, slices.Concat(s.inputs(src, []int{i}, 1), treeTensors([]subtree{part}, 1, widths)))
		if err != nil {
			return err
		}
		for t, logTotal := range out[1] {
			logTotals[t] = c.merge(embedding[t*c.Width:][:c.Width], logTotals[t], out[0][t*c.Width:][:c.Width], logTotal)
		}
	}
	return nil
}

// merge adds the readout of more particles to that of earlier ones, given the logarithms of their weights, and returns the total's.
func (c Config) merge(readout []float64, logWeight float64, more []float64, logMore float64) float64 {
	if logMore < never/2 {
		return logWeight
	}
	logTotal := floats.LogSumExp([]float64{logWeight, logMore})
	for i, value := range more {
		if c.Readout == "max" && !math.IsInf(logWeight, -1) {
			readout[i] = max(readout[i], value)
		} else {
			readout[i] += math.Exp(logMore-logTotal) * (value - readout[i])
		}
	}
	return logTotal
}
