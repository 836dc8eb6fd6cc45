// Package learn is what all of graphnb's models have in common: the [Model]
// interface, its options, loading, cross-validation and metrics.
package learn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/graphnb/graphnb/graphs"
)

// Model learns to predict a label or targets for whole graphs.
//
// A trained model may be used from many goroutines at once, but not while Fit runs.
type Model interface {
	// Fit trains on train and keeps the weights that did best on valid. With
	// [In], it loads finished work and resumes interrupted work. If ctx is
	// cancelled it saves a checkpoint there and returns ctx's error.
	Fit(ctx context.Context, train, valid *graphs.Dataset, options ...Option) error

	// Predict returns one prediction for each graph, in order. A prediction
	// depends on the model, the seed and its own graph, never on the other graphs.
	Predict(ctx context.Context, data *graphs.Dataset, options ...Option) ([]Prediction, error)

	// Classes returns the labels that the probabilities stand for, or nil
	// before training and for numeric targets.
	Classes() []string

	// Targets returns the names of the predicted values, or nil before training and for classification.
	Targets() []string

	// Curve returns the validation curve of the training run, or nil for a model that takes no gradient steps.
	Curve() []Point

	// Save writes the trained model to one file, which [Load] opens. A crash
	// leaves the old file or the new one.
	Save(path string) error
}

// ErrTooLarge is wrapped by the error for a graph that is past a model's limit.
var ErrTooLarge = errors.New("too large")

// Embedder is a model that maps each graph to a vector.
type Embedder interface {
	// Embed returns one vector for each graph, in order, all of one length. A vector
	// depends on the model, the seed and its own graph, never on the other graphs.
	Embed(ctx context.Context, data *graphs.Dataset, options ...Option) ([][]float64, error)
}

// Screener is a model that can tell, before it is trained, that it could not take some graphs.
type Screener interface {
	// Screen reports the first graph of data, which must pass its Check, that is past the model's limits.
	Screen(data *graphs.Dataset) error
}

// Sampler is a model that can generate graphs.
type Sampler interface {
	// Sample draws count graphs of a class. Graph i depends on the seed and i alone.
	Sample(ctx context.Context, class string, count int, options ...Option) (*graphs.Dataset, error)
}

// Likelihood is a model that knows how probable a graph is under each class.
type Likelihood interface {
	// LogLikelihood returns ln p(graph | class) in nats, as [graph][class].
	LogLikelihood(ctx context.Context, data *graphs.Dataset, options ...Option) ([][]float64, error)
}

// Prediction is a model's answer for one graph.
type Prediction struct {
	Graph         string    `json:"graph"`                   // the graph's name
	Label         string    `json:"label,omitempty"`         // the predicted class, or "" if the model declined the graph
	Probabilities []float64 `json:"probabilities,omitempty"` // one for each of Model.Classes
	Values        []float64 `json:"values,omitempty"`        // regression targets, or a probability for each of many labels
	Passes        int       `json:"passes,omitempty"`        // network evaluations spent on this graph, where that varies

	Confidence *Confidence `json:"-"` // nil unless [Conformal] has added it
}

// Point is one validation during training.
type Point struct {
	Epoch      int     `json:"epoch"`          // epochs done
	TrainLoss  float64 `json:"train_loss"`     // the objective's mean over the last epoch
	ValidLoss  float64 `json:"valid_loss"`     // selects the checkpoint: lower is better
	ValidScore float64 `json:"valid_score"`    // the task's metric, such as accuracy
	Kept       bool    `json:"kept,omitempty"` // training kept this point, and did not select by the loss
}

// Selected returns the point whose weights training keeps: the one marked Kept,
// or else the first with the lowest validation loss.
func Selected(curve []Point) Point {
	if i := slices.IndexFunc(curve, func(p Point) bool { return p.Kept }); i >= 0 {
		return curve[i]
	}
	if len(curve) == 0 {
		return Point{}
	}
	return slices.MinFunc(curve, func(a, b Point) int { return cmp.Compare(a.ValidLoss, b.ValidLoss) })
}

// Training holds the settings of the training loop, which all networks share.
// The JSON names are the keys of --set.
type Training struct {
	Epochs       int     `json:"epochs" range:"0 1e6"`             // passes over the training graphs; 0 takes as many as Steps needs
	Steps        int     `json:"steps" range:"0 1e9"`              // where Epochs is 0, the fewest steps, so that small sets get more epochs; there are at least 10
	MaxSteps     int     `json:"max_steps,omitzero" range:"0 1e9"` // where Epochs and Steps are 0, training goes on until validation stops improving, for at most about so many steps
	Batch        int     `json:"batch" range:"1 65536"`            // graphs a step; fewer where they would not fit in memory
	LearningRate float64 `json:"learning_rate" range:"1e-12 1e6"`  // Adam's peak rate
	Warmup       float64 `json:"warmup" range:"0 1"`               // share of the steps over which the rate rises from 0
	FinalRate    float64 `json:"final_rate" range:"0 1"`           // share of the peak at which the cosine decay ends; 1 for a constant rate
	WeightDecay  float64 `json:"weight_decay" range:"0 100"`       // decoupled, as in AdamW
	Clip         float64 `json:"clip" range:"0 1e9"`               // largest gradient norm; 0 for no clipping
	Average      float64 `json:"average" range:"0 0.999999"`       // decay of the weight average that is validated and kept; 0 for none
	Every        int     `json:"every" range:"0 1e6"`              // epochs between validations; 0 spreads about 30 over the run
	Patience     int     `json:"patience" range:"0 1e6"`           // validations without improvement before stopping; 0 never stops early
	Enough       float64 `json:"enough" range:"0 1e9"`             // stop once the validation loss is below this
}
