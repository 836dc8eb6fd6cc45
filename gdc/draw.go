package gdc

// Algorithm 1: score a graph under many node orders, and combine the scores.

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

// view is one graph in one node order.
type view struct {
	*item
	number int   // counts the graph's orders from 0
	nodes  []int // the order
}

// random returns a generator that depends on the seed, the graph and the position alone.
func (s *session) random(it *item, purpose string, position ...uint64) *rand.Rand {
	return rng.New(s.Seed, purpose, append([]uint64{it.key}, position...)...)
}

func (s *session) view(it *item, number, crop int) view {
	r := s.random(it, "order", uint64(number))
	return view{it, number, cropped(it.order(r), crop, r)}
}

// scorer gives each view, padded to size, a score for each class. Higher is more probable.
type scorer func(ctx context.Context, size int, views []view) ([][]float64, error)

// drawing says how many orders to score, and how.
type drawing struct {
	score   scorer
	orders  int
	crop    int
	settled func(i int, t *tally) bool // may stop a graph early; nil draws all orders
	stage   string                     // for progress; "" reports none
}

// firstRound is the fewest orders from which a standard error is trusted.
const firstRound = 8

// draw scores items, and passes each one's tally to done.
func (s *session) draw(ctx context.Context, items []*item, plan drawing, done func(i int, t *tally)) error {
	sizes, finished := s.buckets(items, plan.crop), 0
	report := func() {
		if plan.stage != "" {
			s.Progress(learn.Progress{Stage: plan.stage, Done: finished, Total: len(items)})
		}
	}
	report()
	for _, group := range train.Group(sizes) {
		for chunk := range slices.Chunk(group, max(1, 32768/plan.orders/len(s.learnt.Classes))) {
			active, tallies := slices.Clone(chunk), map[int]*tally{}
			for drawn := 0; len(active) > 0; {
				count := plan.orders - drawn
				if plan.settled != nil {
					count = min(count, max(firstRound, drawn/2))
				}
				var views []view
				for _, i := range active {
					for number := drawn; number < drawn+count; number++ {
						views = append(views, s.view(items[i], number, plan.crop))
					}
				}
				scores, err := plan.score(ctx, sizes[chunk[0]], views)
				if err != nil {
					return err
				}
				for n, i := range active {
					if drawn == 0 {
						tallies[i] = &tally{}
					}
					tallies[i].scores = append(tallies[i].scores, scores[n*count:][:count]...)
				}
				drawn += count
				active = slices.DeleteFunc(active, func(i int) bool {
					if drawn < plan.orders && !plan.settled(i, tallies[i]) {
						return false
					}
					done(i, tallies[i])
					finished++
					return true
				})
				report()
			}
		}
	}
	return nil
}

// tally holds one graph's scores, as [order][class].
type tally struct{ scores [][]float64 }

func (t *tally) mean() []float64 {
	mean := make([]float64, len(t.scores[0]))
	for _, s := range t.scores {
		floats.Add(mean, s)
	}
	floats.Scale(1/float64(len(t.scores)), mean)
	return mean
}

// apply returns the tally of f of each order's scores.
func (t *tally) apply(f func(scores []float64) []float64) *tally {
	applied := &tally{make([][]float64, len(t.scores))}
	for i, s := range t.scores {
		applied.scores[i] = f(s)
	}
	return applied
}

// leads reports whether the best class is ahead of every other by more than z standard errors of their paired difference.
func (t *tally) leads(z float64) bool {
	mean := t.mean()
	best, gaps := floats.MaxIdx(mean), make([]float64, len(t.scores))
	for class := range mean {
		for i, s := range t.scores {
			gaps[i] = s[best] - s[class]
		}
		if gap, std := stat.MeanStdDev(gaps, nil); gap < z*std/math.Sqrt(float64(len(gaps))) {
			return false
		}
	}
	return true
}

var errNotFinite = errors.New("the network gave a value that is not finite")

func (t *tally) check() error {
	if sum := floats.Sum(t.mean()); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errNotFinite
	}
	return nil
}
