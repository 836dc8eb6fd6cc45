package gdc

// The sizes of training's batches.

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

// These count matrix entries, over all draws and classes. A training step keeps about 600 bytes for each.
const (
	stepEntries     = 1 << 20 // a batch is cut to this
	mostStepEntries = 1 << 22 // and one graph may not pass this
)

// entries counts those of one graph, padded to size, in a training step.
func (m *Model) entries(size int) int {
	return size * size * (1 + m.learnt.Edges.Width()/4) * m.config.Draws * m.config.Objective.classesNeeded(len(m.learnt.Classes))
}

// checkTrainable refuses a graph on which even a step of its own would take many GB.
func (m *Model) checkTrainable(items []*item) error {
	sizes := m.buckets(items, m.config.Crop)
	size := slices.Max(sizes)
	if m.entries(size) <= mostStepEntries {
		return nil
	}
	return fmt.Errorf("graph %s is %w to train on: padded to %d nodes, it has %d matrix entries over all classes and draws, and the limit is %d; set crop=32 to train on parts of it",
		items[slices.Index(sizes, size)].name, learn.ErrTooLarge, size, m.entries(size), mostStepEntries)
}

// shapes says how training pads graphs and fills batches.
type shapes struct {
	sizes    []int       // the padded size of each training graph
	capacity map[int]int // by size: the most graphs in a batch
	rows     map[int]int // by size: how many a batch has room for, which is fewer if few graphs have that size
}

// compileEntries is about how many matrix entries training gets through in the time that one more size takes to compile.
const compileEntries = 1 << 24

func (m *Model) shapes(items []*item) shapes {
	s := shapes{m.buckets(items, m.config.Crop), map[int]int{}, map[int]int{}}
	members := map[int]int{}
	for _, size := range s.sizes {
		members[size]++
	}
	used, epochs := slices.Sorted(maps.Keys(members)), train.LikelyEpochs(m.config.training(), len(items))
	for i, size := range used {
		s.capacity[size] = max(1, min(m.config.Batch, stepEntries/m.entries(size)))
		s.rows[size] = s.capacity[size]
		if !m.config.isEquivariant() { // padding changes SwinGNN's answer
			continue
		}
		s.rows[size] = min(s.capacity[size], 1<<bits.Len(uint(members[size]-1)))
		if i+1 < len(used) && epochs*members[size]*(used[i+1]*used[i+1]-size*size) < compileEntries {
			members[used[i+1]] += members[size]
			for j := range s.sizes {
				if s.sizes[j] == size {
					s.sizes[j] = used[i+1]
				}
			}
		}
	}
	return s
}
