// Package auto is the model "auto": it trains several models, drops those that do not suit the data, and blends the others.
//
// It finds its members by name, so their packages must be imported. For the default members:
//
//	import (
//		_ "github.com/graphnb/graphnb/learn/forest"
//		_ "github.com/graphnb/graphnb/learn/wlkernel"
//		_ "github.com/graphnb/graphnb/pfgnn"
//	)
package auto

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/classical"
	"github.com/graphnb/graphnb/internal/estimator"
	"github.com/graphnb/graphnb/learn"
)

var kind = &estimator.Kind[config, learnt]{
	Name: "auto", Revision: 1, Defaults: config{Members: "forest+wl+pfgnn"},
	Set: config.set, Check: config.check, Identity: config.identity,
	Train: train, Predict: predict, Arrays: arrays, Restore: restore,
}

func init() { kind.Register(func(m shell) learn.Model { return &model{m} }) }

type shell = estimator.Model[config, learnt]

type model struct{ shell }

type learnt struct {
	classical.Goal
	Members []Member `json:"members"`
}

// Member is one of the models that auto has tried.
type Member struct {
	Name    string      `json:"name"`              // with its settings, as in "wl:depth=1"
	Weight  float64     `json:"weight"`            // its share of the blend; 0 if it was dropped
	Dropped string      `json:"dropped,omitempty"` // why it was
	Model   learn.Model `json:"-"`                 // nil if it was
}

// Members returns what a trained auto has tried, in order. For any other model it returns nil.
func Members(m learn.Model) []Member {
	if blend, ok := m.(*model); ok {
		return slices.Clone(blend.Learnt.Members)
	}
	return nil
}

func (l learnt) kept() []Member {
	return slices.DeleteFunc(slices.Clone(l.Members), func(m Member) bool { return m.Weight == 0 })
}

// Embed implements [learn.Embedder]. It joins the vectors of the members that have any.
func (m *model) Embed(ctx context.Context, data *graphs.Dataset, options ...learn.Option) (joined [][]float64, err error) {
	if m.Learnt.Outputs() == 0 {
		return nil, estimator.ErrUntrained
	}
	for _, member := range m.Learnt.kept() {
		embedder, ok := member.Model.(learn.Embedder)
		if !ok {
			continue
		}
		vectors, err := embedder.Embed(ctx, data, options...)
		if err != nil {
			return nil, err
		}
		if joined == nil {
			joined = make([][]float64, len(vectors))
		}
		for i, vector := range vectors {
			joined[i] = append(joined[i], vector...)
		}
	}
	if joined == nil {
		return nil, errors.New("none of the members that auto kept has embeddings: networks such as pfgnn and gin have")
	}
	return joined, nil
}

func arrays(l learnt) (archive.Arrays, error) {
	var models []learn.Model
	for _, member := range l.kept() {
		models = append(models, member.Model)
	}
	return estimator.StoreMembers(models)
}

func restore(_ config, l learnt, file *archive.File) (learnt, error) {
	models, err := estimator.RestoreMembers(file)
	if err := cmp.Or(err, l.Check()); err != nil {
		return l, err
	}
	mismatch, total := errors.New("its members do not match its weights and outputs"), 0.0
	for i, member := range l.Members {
		if member.Weight == 0 {
			continue
		}
		if member.Weight < 0 || len(models) == 0 || !slices.Equal(models[0].Classes(), l.Classes) || !slices.Equal(models[0].Targets(), l.Targets) {
			return l, mismatch
		}
		l.Members[i].Model, models = models[0], models[1:]
		total += member.Weight
	}
	if len(models) > 0 || math.Abs(total-1) > 1e-6 {
		return l, mismatch
	}
	return l, nil
}
