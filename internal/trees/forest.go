// Package trees grows extremely randomised trees (Geurts, Ernst and Wehenkel 2006) on a table of small codes.
package trees

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/graphnb/graphnb/internal/parallel"
	"github.com/graphnb/graphnb/internal/rng"
)

// Table holds the training rows as [column][row]. Only the order of a column's codes matters,
// and their spacing, over which thresholds are drawn. Columns that are mostly 0 cost least.
type Table [][]uint8

// Config says how a forest grows.
type Config struct {
	Trees      int
	Candidates int     // columns that are drawn for each split
	Favoured   []int32 // columns of which each split tries a few more
	Leaf       int     // the fewest rows in a leaf
	Rows       int     // the most rows that one tree sees, drawn at random
	Seed       uint64
	Progress   func(trees int) // may be nil
}

// Forest is a list of trees with one table of the distinct values of their leaves.
type Forest struct {
	trees   [][]node
	outputs int
	values  []float32 // [leaf value][output]; NaN where no row of the leaf had that target
}

// node sends a row whose code is above the threshold to node next, and any other to the node that follows it.
// In a leaf, next is the number of the leaf's value.
type node struct {
	column    int32
	next      int32
	threshold uint8
}

const leaf = -1 // as a column

// together is the number of trees that grow on one sample of the rows, before their leaves' values are merged.
const together = 32

// Grow returns a forest that depends on the table, the targets and the config alone, whatever the number of cores.
func Grow(ctx context.Context, table Table, targets Targets, config Config) (*Forest, error) {
	f := &Forest{outputs: targets.Outputs}
	var seen layouts
	seenTargets := targets
	numbers := map[string]int32{}
	for len(f.trees) < config.Trees {
		if len(table[0]) > config.Rows {
			seen = layouts{} // so that the last sample can be freed while the next is made
			var part Table
			part, seenTargets = subsample(table, targets, config, len(f.trees)/together)
			seen = newLayouts(part)
		} else if len(f.trees) == 0 {
			seen = newLayouts(table)
		}
		growers := make([]*grower, min(together, config.Trees-len(f.trees)))
		err := parallel.For(ctx, len(growers), func(i int) {
			growers[i] = newGrower(seen, seenTargets, config, rng.New(config.Seed, "tree", uint64(len(f.trees)+i)))
			growers[i].grow(ctx)
		})
		if err != nil {
			return nil, err
		}
		for _, g := range growers {
			f.add(g.nodes, g.values, numbers)
		}
		if config.Progress != nil {
			config.Progress(len(f.trees))
		}
	}
	return f, nil
}

// subsample copies config.Rows of the rows. Successive turns take successive stretches of one random order, so that all rows get their turn.
func subsample(table Table, targets Targets, config Config, turn int) (Table, Targets) {
	order, rows := rng.New(config.Seed, "rows").Perm(len(table[0])), make([]int, config.Rows)
	for i := range rows {
		rows[i] = order[(turn*config.Rows+i)%len(order)]
	}
	slices.Sort(rows)
	part := make(Table, len(table))
	for c, column := range table {
		part[c] = pick(column, rows, 1)
	}
	targets.Classes = pick(targets.Classes, rows, 1)
	targets.Values = pick(targets.Values, rows, targets.Outputs)
	return part, targets
}

// pick copies some rows, of so many values each. Nil stays nil.
func pick[T any](values []T, rows []int, width int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, 0, len(rows)*width)
	for _, row := range rows {
		picked = append(picked, values[row*width:][:width]...)
	}
	return picked
}

// add appends a tree, and points its leaves from its own values to the forest's.
func (f *Forest) add(tree []node, values []float32, numbers map[string]int32) {
	var key []byte
	for i, n := range tree {
		if n.column != leaf {
			continue
		}
		value := values[int(n.next)*f.outputs:][:f.outputs]
		key = key[:0]
		for _, v := range value {
			key = binary.LittleEndian.AppendUint32(key, math.Float32bits(v))
		}
		number, known := numbers[string(key)]
		if !known {
			number = int32(len(numbers))
			numbers[string(key)] = number
			f.values = append(f.values, value...)
		}
		tree[i].next = number
	}
	f.trees = append(f.trees, tree)
}

// Predict returns the mean over the trees, as [row][output], for rows given as [row][column].
// That is each class's share, or each target; NaN for a target that none of the row's leaves knows.
func (f *Forest) Predict(rows [][]uint8) [][]float64 {
	means, votes := make([][]float64, len(rows)), make([]float64, len(rows)*f.outputs)
	for i := range means {
		means[i] = make([]float64, f.outputs)
	}
	for _, tree := range f.trees { // one tree at a time stays in the cache
		for i, row := range rows {
			for j, value := range f.values[descend(tree, row)*f.outputs:][:f.outputs] {
				if !isNaN(value) {
					means[i][j] += float64(value)
					votes[i*f.outputs+j]++
				}
			}
		}
	}
	for i := range means {
		for j := range means[i] {
			means[i][j] /= votes[i*f.outputs+j]
		}
	}
	return means
}

// descend returns the number of the value in a row's leaf.
func descend(tree []node, row []uint8) int {
	at := int32(0)
	for tree[at].column != leaf {
		if n := tree[at]; row[n.column] > n.threshold {
			at = n.next
		} else {
			at++
		}
	}
	return int(tree[at].next)
}

func isNaN(value float32) bool { return math.IsNaN(float64(value)) }
