package wl

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/graphnb/graphnb/graphs"
)

const (
	maxDepth       = 64
	maxHashWork    = 2e10       // visits to nodes and edges: about a minute
	maxTreeColours = 20_000_000 // 160 MB
	maxTreeNodes   = 100_000
)

// Node is a node of the individualisation-refinement tree.
type Node struct {
	Path     []int    // the graph's nodes that were individualised on the way here, in order
	Colours  []Colour // of the graph's nodes, after refinement
	Children []*Node  // none at the depth limit, or if each node has its own colour
}

// Tree returns the search tree of an exact isomorphism solver, down to a depth.
// The root is the graph after some rounds of refinement, or [Stable]. A child
// gives one node of the smallest colour class with several a new colour, and refines again.
// A tree of more than 100,000 nodes or 20 million colours is an error.
func Tree(g *graphs.Graph, depth, rounds int) (*Node, error) {
	if err := checkDepth(depth); err != nil {
		return nil, err
	}
	r, s := newRefiner(g), scheduleOf(rounds)
	root := &Node{Colours: r.initial}
	r.refine(root.Colours, s, nil)
	limit := min(maxTreeNodes, maxTreeColours/max(g.Nodes, 1))
	for level, count := []*Node{root}, 1; depth > 0; depth-- {
		cells := make([][]int, len(level))
		for i, parent := range level {
			cells[i] = targetCell(parent.Colours)
			if count += len(cells[i]); count > limit {
				return nil, fmt.Errorf("the search tree has more than %d nodes at depth %d: ask for less depth", limit, len(parent.Path)+1)
			}
		}
		var next []*Node
		for i, parent := range level {
			for _, v := range cells[i] {
				child := &Node{Path: append(slices.Clip(parent.Path), v), Colours: individualise(nil, parent.Colours, v)}
				r.refine(child.Colours, s, nil)
				parent.Children = append(parent.Children, child)
			}
			next = append(next, parent.Children...)
		}
		level = next
	}
	return root, nil
}

// Hash returns an isomorphism invariant over all n^depth paths, where a path
// individualises any nodes in turn, and refinement runs for some rounds, or until
// [Stable], at the start and after each. It hashes the multiset of the paths' colour
// histograms, so it bounds what the mean of a message-passing network with that many
// layers can separate over the same paths.
//
// Depth 0 with Stable is the 1-WL test. Work that would take more than about a minute is refused at once.
func Hash(ctx context.Context, g *graphs.Graph, depth, rounds int) (Colour, error) {
	if err := checkDepth(depth); err != nil {
		return 0, err
	}
	r, s := newRefiner(g), scheduleOf(rounds)
	if work := r.hashWork(depth, s); work > maxHashWork && (depth > 0 || !s.untilStable) {
		return 0, fmt.Errorf("%d nodes have %.3g paths of depth %d, which would take %.3g steps, but the limit is %.3g",
			g.Nodes, math.Pow(float64(g.Nodes), float64(depth)), depth, work, maxHashWork)
	}
	return r.hash(ctx, depth, s), ctx.Err()
}

func checkDepth(depth int) error {
	if depth < 0 || depth > maxDepth {
		return fmt.Errorf("the depth must be from 0 to %d, not %d", maxDepth, depth)
	}
	return nil
}

// hashWork bounds the visits to nodes and edges that hash makes at its deepest level.
func (r *refiner) hashWork(depth int, s schedule) float64 {
	if s.untilStable {
		s.rounds = min(s.rounds, r.Nodes)
	}
	return math.Pow(float64(r.Nodes), float64(depth)) * (1 + float64(s.rounds)) * float64(r.size())
}

// hash returns nonsense once ctx is done.
func (r *refiner) hash(ctx context.Context, depth int, s schedule) Colour {
	buffers := make([][]Colour, depth) // one colouring a level
	var walk func(colours []Colour, level int) Colour
	walk = func(colours []Colour, level int) Colour {
		r.refine(colours, s, nil)
		sum := combine(histogram(colours), Colour(level)) // a plain sum pools the paths, as a mean over particles does
		for v := 0; level < depth && v < r.Nodes && ctx.Err() == nil; v++ {
			buffers[level] = individualise(buffers[level], colours, v)
			sum += walk(buffers[level], level+1)
		}
		return sum
	}
	return walk(slices.Clone(r.initial), 0)
}
