package gdc

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

// Predict implements [learn.Model] by Algorithm 1, as the model's [Inference] says.
// A graph past the Cutoff is declined: it gets no label and equal probabilities.
func (m *Model) Predict(ctx context.Context, data *graphs.Dataset, options ...learn.Option) ([]learn.Prediction, error) {
	predictions, err := m.predict(ctx, data, []int{m.config.orders()}, options)
	if err != nil {
		return nil, err
	}
	return predictions[0], nil
}

// Sweep returns, for each number of orders, what Predict gives with that many and with
// settle=0. It scores each order once, so it costs as much as the largest number.
func (m *Model) Sweep(ctx context.Context, data *graphs.Dataset, orders []int, options ...learn.Option) ([][]learn.Prediction, error) {
	if len(orders) == 0 || slices.Min(orders) < 1 {
		return nil, fmt.Errorf("a sweep needs numbers of orders from 1 up, not %v", orders)
	}
	all, err := m.With("settle=0", fmt.Sprint("orders=", slices.Max(orders)))
	if err != nil {
		return nil, err
	}
	return all.predict(ctx, data, orders, options)
}

// predict decides each graph once for each count, from at most that many of its first orders.
func (m *Model) predict(ctx context.Context, data *graphs.Dataset, counts []int, options []learn.Option) ([][]learn.Prediction, error) {
	s, items, err := m.start(ctx, data, options)
	if err != nil {
		return nil, err
	}
	defer s.close()

	classes := m.learnt.Classes
	predictions := make([][]learn.Prediction, len(counts))
	for n := range predictions {
		predictions[n] = make([]learn.Prediction, len(items))
		for i := range items {
			predictions[n][i] = learn.Prediction{Graph: data.GraphName(i), Probabilities: softmax(make([]float64, len(classes)))}
		}
	}
	var places []int         // of the accepted graphs
	var features [][]float64 // their logits under the feature prior
	for i, it := range items {
		if !it.declined {
			places, features = append(places, i), append(features, m.featureLogits(it))
		}
	}
	if len(places) < len(items) {
		s.Warn(fmt.Sprintf("graphs past the model's cutoff of %d nodes get no label", m.config.Cutoff))
	}

	plan := s.inference("predicting")
	if m.config.Settle > 0 {
		plan.settled = func(i int, t *tally) bool { return m.ballots(t, features[i]).leads(m.config.Settle) }
	}
	var fault error
	err = s.draw(ctx, accepted(items), plan, func(i int, t *tally) {
		if err := t.check(); err != nil {
			fault = cmp.Or(fault, fmt.Errorf("graph %s: %w", data.GraphName(places[i]), err))
			return
		}
		for n, count := range counts {
			p, first := &predictions[n][places[i]], &tally{t.scores[:min(count, len(t.scores))]}
			var class int
			class, p.Probabilities = m.decide(first, features[i])
			p.Label, p.Passes = classes[class], len(first.scores)*len(classes)*m.config.passes()
		}
	})
	if err = cmp.Or(err, fault); err != nil {
		return nil, err
	}
	return predictions, nil
}

// start prepares data and opens a session, which the caller must close.
func (m *Model) start(ctx context.Context, data *graphs.Dataset, options []learn.Option) (*session, []*item, error) {
	if m.learnt.weights == nil {
		return nil, nil, errUntrained
	}
	o := learn.Resolve(options...)
	items, err := m.prepare(data, o.Warn)
	if err != nil {
		return nil, nil, err
	}
	s, err := m.open(ctx, o)
	return s, items, err
}

// startAll is start for calls that have no way to decline a graph. They ignore the cut-off.
func (m *Model) startAll(ctx context.Context, data *graphs.Dataset, options []learn.Option) (*session, []*item, error) {
	whole := *m
	whole.config.Cutoff = 0
	return whole.start(ctx, data, options)
}

// inference says how the session's settings score a graph. A likelihood is always of the whole.
func (s *session) inference(stage string) drawing {
	c := s.config
	if c.Method == Exact {
		return drawing{score: s.integrate(c.Noises, s.probing()), orders: c.orders(), stage: stage}
	}
	plan := drawing{score: s.approximate(c.Noises), orders: c.orders(), stage: stage}
	if !c.Whole {
		plan.crop = c.Crop
	}
	return plan
}

// passes counts the network evaluations for one order and class.
func (i Inference) passes() int {
	if i.Method == Exact {
		return i.Noises * 4 * i.ODESteps
	}
	return i.Noises
}

// ballots returns what each order's scores add to the answer: a vote, or logits.
func (m *Model) ballots(t *tally, features []float64) *tally {
	return t.apply(func(scores []float64) []float64 {
		logits := m.logits(scores, features)
		if m.config.Combine == Mean {
			return logits
		}
		vote := make([]float64, len(logits))
		vote[floats.MaxIdx(logits)] = 1
		return vote
	})
}

// decide combines a graph's orders. The mean score breaks a tied vote.
func (m *Model) decide(t *tally, features []float64) (class int, probabilities []float64) {
	logits := m.logits(t.mean(), features)
	if m.config.Combine == Mean {
		return floats.MaxIdx(logits), softmax(logits)
	}
	shares := m.ballots(t, features).mean()
	for c := range shares {
		if cmp.Or(cmp.Compare(shares[c], shares[class]), cmp.Compare(logits[c], logits[class])) > 0 {
			class = c
		}
	}
	return class, shares
}

func softmax(logits []float64) []float64 {
	probabilities, total := slices.Clone(logits), floats.LogSumExp(logits)
	for i := range probabilities {
		probabilities[i] = math.Exp(logits[i] - total)
	}
	return probabilities
}
