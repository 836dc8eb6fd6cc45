// Package gdc classifies graphs with a class-conditional diffusion model, after
// "From Graph Diffusion to Graph Classification" (Cheng Xian, Mahdavi, Liao and Schulte).
//
// A SwinGNN, or under [Config.Equivariant] a network of ours, learns to denoise adjacency matrices given their class. A graph
// belongs to the class under which it is denoised best ([Approx]), or is most
// probable ([Exact]). Equation numbers are the paper's; docs/gdc.md lists where
// we depart from it.
package gdc

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/graphnb/graphnb/internal/calibrate"
	"github.com/graphnb/graphnb/internal/estimator"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/learn"
)

// Model is the diffusion classifier. It implements [learn.Model], [learn.Adjustable],
// [learn.Describer], [learn.Likelihood] and [learn.Sampler].
type Model struct {
	config Config
	learnt learnt
}

// learnt is all that Fit finds.
type learnt struct {
	estimator.Facts
	nn.Network
	Plain       bool                             `json:"plain,omitempty"` // the network was made without Emphasis and Degrees
	Counts      []int                            `json:"counts"`          // training graphs in each class
	Nodes       features.Encoder                 `json:"nodes"`
	Edges       features.Encoder                 `json:"edges,omitzero"`   // the label columns that the equivariant denoiser diffuses
	Shares      *shares                          `json:"shares,omitempty"` // for the equivariant denoiser
	Calibration map[Method]calibrate.Calibration `json:"calibration"`
	Prior       *featurePrior                    `json:"feature_prior,omitempty"`
	Templates   [][]int                          `json:"templates"` // for each class, node counts of training graphs
	given       []float32                        // the templates' clean features, one after another
}

// apply returns the settings as they hold for the network. A fine-tuned one keeps its form, whatever the new objective.
func (l learnt) apply(c Config) Config {
	if l.Plain {
		c.Emphasis, c.Degrees = false, 0
	}
	return c
}

// New returns an untrained model. Fit reports faults in config.
// Emphasis and Degrees apply only under [Clf], because they make generated graphs worse.
func New(config Config) *Model { return &Model{config: config.clone()} }

// Config returns the model's settings.
func (m *Model) Config() Config { return m.config.clone() }

// Classes implements [learn.Model].
func (m *Model) Classes() []string { return slices.Clone(m.learnt.Classes) }

// Targets implements [learn.Model]. It is nil, as the model only classifies.
func (m *Model) Targets() []string { return nil }

// Inputs implements [learn.Describer].
func (m *Model) Inputs() learn.Inputs { return m.learnt.Inputs }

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
	changed.learnt.Asked = slices.Clone(list)
	_ = settings.Apply(&changed.config.Inference, list...) // as above, so it cannot fail
	if err := settings.Check(changed.config.Inference); err != nil {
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
func (m *Model) Adjust(list ...string) (learn.Model, error) {
	return estimator.AsModel(m.With(list...))
}

func (m *Model) classIndex(class string) (int, error) {
	if m.learnt.Weights == nil {
		return 0, estimator.ErrUntrained
	}
	if i := slices.Index(m.learnt.Classes, class); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("unknown class %q: the model knows %s", class, strings.Join(m.learnt.Classes, ", "))
}

// session is a model whose weights are on the device, for the length of one call.
type session struct {
	*Model
	nn.Session
	options learn.Options
}

// open starts a session on the trained weights. The caller must close it.
func (m *Model) open(ctx context.Context, o learn.Options) (*session, error) {
	weights, err := m.learnt.Open(ctx, o.Warn)
	return &session{m, weights, o}, err
}
