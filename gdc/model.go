// Package gdc classifies graphs with a class-conditional diffusion model, after
// "From Graph Diffusion to Graph Classification" (Cheng Xian, Mahdavi, Liao and Schulte).
//
// A SwinGNN learns to denoise adjacency matrices given their class. A graph
// belongs to the class under which it is denoised best ([Approx]), or is most
// probable ([Exact]). Equation numbers are the paper's; docs/gdc.md lists where
// we depart from it.
package gdc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/learn"
)

// Model is the diffusion classifier. It implements [learn.Model], [learn.Adjustable],
// [learn.Likelihood] and [learn.Sampler].
type Model struct {
	config Config
	learnt learnt
}

// learnt is all that Fit finds. Nothing in it changes afterwards, so models may share it.
type learnt struct {
	Classes     []string               `json:"classes"`
	Counts      []int                  `json:"counts"` // training graphs in each class
	Nodes       features.Encoder       `json:"nodes"`
	Layout      nn.Layout              `json:"layout"`
	Curve       []learn.Point          `json:"curve"`
	Calibration map[Method]calibration `json:"calibration"`
	Prior       *featurePrior          `json:"feature_prior,omitempty"`
	Templates   [][]int                `json:"templates"` // for each class, node counts of training graphs
	given       []float32              // the templates' clean features, one after another
	weights     []float32
}

var errUntrained = errors.New("the model has not been trained: call Fit or Load first")

// New returns an untrained model. Fit reports faults in config.
// Under [Den] and [Sum] it turns Emphasis and Degrees off, since they make samples worse.
func New(config Config) *Model {
	if config.Objective != Clf {
		config.Emphasis, config.Degrees = false, 0
	}
	return &Model{config: config.clone()}
}

// Config returns the model's settings.
func (m *Model) Config() Config { return m.config.clone() }

// Classes implements [learn.Model].
func (m *Model) Classes() []string { return slices.Clone(m.learnt.Classes) }

// Targets implements [learn.Model]. It is nil, as the model only classifies.
func (m *Model) Targets() []string { return nil }

// Curve implements [learn.Model]. Its validation loss is that of Config.Select, and its score is accuracy.
func (m *Model) Curve() []learn.Point { return slices.Clone(m.learnt.Curve) }

// With returns a model with the same weights, and the fields of [Inference]
// changed by "key=value" settings such as "inference=exact" or "orders=5".
// A change of method resets the number of orders to that method's default, unless it is given too.
func (m *Model) With(list ...string) (*Model, error) {
	asked := m.config.Inference
	if err := settings.Apply(&asked, list...); err != nil {
		return nil, err
	}
	changed := *m.using(asked.Method)
	_ = settings.Apply(&changed.config.Inference, list...) // as above, so it cannot fail
	if err := changed.config.Inference.check(); err != nil {
		return nil, err
	}
	return &changed, nil
}

// using returns the model under a method. If that is not its own, the method's default number of orders applies.
func (m *Model) using(method Method) *Model {
	changed := *m
	if m.config.Method != method {
		changed.config.Method, changed.config.Orders = method, 0
	}
	return &changed
}

func (m *Model) warnUnlessGenerative(o learn.Options) {
	if m.config.Objective == Clf {
		o.Warn("this model was trained with objective=clf, which tells classes apart without learning what their graphs are like: objective=sum does both")
	}
}

// Adjust is [Model.With] for [learn.Adjustable].
func (m *Model) Adjust(list ...string) (learn.Model, error) { return asLearn(m.With(list...)) }

func asLearn(m *Model, err error) (learn.Model, error) {
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) classIndex(class string) (int, error) {
	if m.learnt.weights == nil {
		return 0, errUntrained
	}
	if i := slices.Index(m.learnt.Classes, class); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("unknown class %q: the model knows %s", class, strings.Join(m.learnt.Classes, ", "))
}

// session is a model whose weights are on the device, for the length of one call.
type session struct {
	*Model
	learn.Options
	device  *backend.Backend
	weights *backend.Tensor
}

// open starts a session on the trained weights. The caller must close it.
func (m *Model) open(ctx context.Context, options learn.Options) (*session, error) {
	if m.learnt.weights == nil {
		return nil, errUntrained
	}
	device, err := backend.Open(ctx, options.Warn)
	if err != nil {
		return nil, err
	}
	return &session{m, options, device, backend.Floats(m.learnt.weights, len(m.learnt.weights))}, nil
}

func (s *session) close() { backend.Free(s.weights) }
