package gdc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

// Objective is what training minimises.
type Objective string

const (
	Den Objective = "den" // L_DEN, Eq. 15: the denoising error under the true class
	Clf Objective = "clf" // L_CLF, Eq. 16: cross-entropy, with the negated errors as logits
	Sum Objective = "sum" // L_SUM, Eq. 17: both
)

// Order is how nodes are arranged in the adjacency matrix. Ties are broken at random.
type Order string

const (
	OrderRandom  Order = "random"  // uniformly random: the paper's
	OrderNone    Order = "none"    // as given: the paper's ablation, and not invariant
	OrderDegree  Order = "degree"  // higher degrees first
	OrderRefine  Order = "refine"  // by degree, then by colour refinement
	OrderBreadth Order = "breadth" // breadth-first from the highest degree
)

// Features is how the network sees node labels and attributes. SwinGNN uses no edge features.
// The equivariant denoiser diffuses the edges' labels, unless this is [FeaturesNone].
type Features string

const (
	FeaturesClean    Features = "clean"    // as conditioning: the model is p(A | X, y)
	FeaturesDiffused Features = "diffused" // noised and denoised with the edges, as in SwinGNN: p(A, X | y)
	FeaturesNone     Features = "none"     // not at all
)

// Method is how a class is scored for one node order.
type Method string

const (
	Approx Method = "approx" // the negated denoising error, Eq. 19
	Exact  Method = "exact"  // the log-likelihood from the probability-flow ODE, Eq. 20
)

// Combine is how the scores of several node orders become one answer.
type Combine string

const (
	Vote Combine = "vote" // the majority, as in Algorithm 1; probabilities are shares of the votes
	Mean Combine = "mean" // the mean score; probabilities are its calibrated softmax
)

// Config holds all settings. Start from [DefaultConfig]. The JSON names are the keys of [Config.Set] and of --set.
// The settings are of three kinds:
//
//   - The paper's method: Objective, Select, AfterWarmup, NoiseMean, NoiseStd, ValidDraws and Cutoff;
//     and in [Inference], Method, Orders, Combine, Noises, ODESteps, ODEEnd and Sampling.
//   - The network and its training: Denoiser, Layers, Bound, [Network], Buckets and [learn.Training].
//   - Ours: Pretrain, Sharpness, Draws, Order, Features, SizeAware, Totals, Emphasis, Degrees,
//     Calibrate, FeaturePrior, Crop, Whole, ByObjective and Settle. [Config.PaperMethod] turns most of them off.
type Config struct {
	Objective    Objective `json:"objective" choices:"clf den sum"`
	Pretrain     int       `json:"pretrain" range:"0 1e6"`     // epochs under L_DEN, which Objective then fine-tunes
	Sharpness    float64   `json:"sharpness" range:"1e-3 1e6"` // under Den and Sum, what the mean errors are multiplied by to make logits
	Select       Objective `json:"select" choices:"clf den"`   // the objective whose validation loss chooses the checkpoint; the paper's is Clf
	Order        Order     `json:"order" choices:"random none degree refine breadth"`
	Features     Features  `json:"features" choices:"clean diffused none"`
	SizeAware    bool      `json:"size_aware"`                 // tell the network the node count and which entries are padding
	Totals       bool      `json:"totals"`                     // with SizeAware, also tell it the clean features' sums over the whole graph
	Emphasis     bool      `json:"emphasis"`                   // centre the node count and the totals, and scale them up, so that they are learnt sooner
	Degrees      int       `json:"degrees" range:"0 256"`      // with SizeAware, it also counts the noisy graph's nodes of each degree, in graphs of up to this many nodes
	NoiseMean    float64   `json:"noise_mean" range:"-6 4"`    // of ln σ
	NoiseStd     float64   `json:"noise_std" range:"0 4"`      // of ln σ
	Draws        int       `json:"draws" range:"1 64"`         // noise draws a graph and step, averaged inside the softmax
	ValidDraws   int       `json:"valid_draws" range:"1 1000"` // orders a graph at each validation, the same every time
	Calibrate    bool      `json:"calibrate"`                  // fit a temperature and the class prior on the validation graphs
	FeaturePrior bool      `json:"feature_prior"`              // with Calibrate and SizeAware, and if nodes have clean attributes, the prior depends on the features' histograms
	Buckets      []int     `json:"buckets"`                    // the node counts that graphs are padded to; the last is the limit
	Crop         int       `json:"crop"`                       // training sees this many nodes of a larger graph; 0 for all
	Whole        bool      `json:"whole"`                      // approximate inference sees all of a larger graph, and not a fresh crop with each order
	Cutoff       int       `json:"cutoff" range:"0 4096"`      // skip larger graphs in training and decline them in prediction; 0 for none

	Denoiser    string  `json:"denoiser,omitzero" choices:"swin equivariant"` // the network; "" is "swin". [Config.Equivariant] also sets what suits the other
	Layers      int     `json:"layers,omitzero" range:"0 32"`                 // of the equivariant denoiser's message passing; 0 means 4
	Bound       float64 `json:"bound,omitzero" range:"0 1e6"`                 // under Clf, the most that a correction of the equivariant denoiser may add to a logit, which keeps training stable; 0 for no limit
	ByObjective bool    `json:"by_objective,omitzero"`                        // the objective decides the noise levels and the checkpoint, in place of NoiseMean, NoiseStd and Select; and the steps, if no length is set
	AfterWarmup bool    `json:"after_warmup,omitzero"`                        // validation, and so the choice of a checkpoint, begins only after the learning rate's warm-up

	Network
	learn.Training
	Inference
}

// Network is the size of the SwinGNN. The equivariant denoiser has only the Width.
type Network struct {
	Width     int   `json:"width" range:"2 1024"`     // channels of the first stage; each further stage doubles them
	Depths    []int `json:"depths" range:"0 24"`      // blocks in each stage; every second block shifts its windows
	Heads     int   `json:"heads" range:"1 64"`       // attention heads of the first stage; each further stage doubles them
	Patch     int   `json:"patch" range:"1 16"`       // nodes along the side of a token
	Window    int   `json:"window" range:"1 16"`      // tokens along the side of an attention window
	Embedding int   `json:"embedding" range:"1 4096"` // width of the noise and class embedding
}

// Inference holds the settings that can change after training; see [Model.With].
type Inference struct {
	Method   Method  `json:"inference" choices:"approx exact"`
	Orders   int     `json:"orders" range:"0 10000"` // P, the most node orders a graph; 0 means 128 for Approx and 3 for Exact
	Combine  Combine `json:"combine" choices:"mean vote"`
	Settle   float64 `json:"settle" range:"0 100"`      // stop drawing orders once a class leads by so many standard errors; 0 draws all
	Noises   int     `json:"noises" range:"1 1000"`     // noise draws an order for Approx, or Hutchinson probes for Exact
	ODESteps int     `json:"ode_steps" range:"1 10000"` // Runge-Kutta steps of Exact, each of four passes
	ODEEnd   float64 `json:"ode_end" range:"0.01 1000"` // the noise level t at which Exact stops
	Sampling int     `json:"sampling" range:"2 10000"`  // noise levels of the sampler
}

// DefaultConfig returns a small network that trains in under a minute on two cores.
func DefaultConfig() Config {
	return Config{
		Objective: Clf, Sharpness: 20, Select: Clf, Order: OrderDegree, Features: FeaturesClean, SizeAware: true, Totals: true, Emphasis: true, Degrees: 32,
		NoiseMean: -1.2, NoiseStd: 1.2, Draws: 1, ValidDraws: 4, Calibrate: true, FeaturePrior: true,
		Buckets: []int{16, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048}, Crop: 32,
		Network:   Network{Width: 24, Depths: []int{1, 1}, Heads: 3, Patch: 4, Window: 4, Embedding: 64},
		Training:  learn.Training{Steps: 400, Batch: 32, LearningRate: 2e-3, Warmup: 0.05, Clip: 1, Average: 0.99, Enough: 5e-4},
		Inference: Inference{Method: Approx, Combine: Mean, Settle: 3, Noises: 1, ODESteps: 16, ODEEnd: 4, Sampling: 256},
	}
}

// Set returns c changed by "key=value" settings, in their order, and checks the result.
func (c Config) Set(list ...string) (Config, error) {
	c, err := settings.WithPresets(c, presets, list)
	return c, cmp.Or(err, c.check())
}

func (c Config) clone() Config {
	c.Buckets, c.Depths = slices.Clone(c.Buckets), slices.Clone(c.Depths)
	return c
}

// largestBucket bounds the settings: the matrices of one such graph take a few GB.
const largestBucket = 4096

func (c Config) check() error {
	if err := cmp.Or(settings.Check(c, "denoiser"), settings.Between("depths, by its length,", len(c.Depths), 1, 6)); err != nil {
		return err
	}
	if !c.isEquivariant() && (c.Width%2 != 0 || c.Width%c.Heads != 0) {
		return fmt.Errorf("setting width must be even and a multiple of heads (%d), not %d", c.Heads, c.Width)
	}
	previous := 0
	for _, size := range c.Buckets {
		if size <= previous || size%c.Patch != 0 || size > largestBucket {
			return fmt.Errorf("setting buckets must rise in multiples of patch (%d) up to %d, which %d does not", c.Patch, largestBucket, size)
		}
		previous = size
	}
	if previous == 0 {
		return errors.New("setting buckets is empty")
	}
	if c.Crop != 0 {
		return settings.Between("crop", c.Crop, 2, largestBucket)
	}
	return nil
}

const equivariantName = "equivariant"

func (c Config) isEquivariant() bool { return c.Denoiser == equivariantName }
func (c Config) layers() int         { return cmp.Or(c.Layers, 4) }

func (i Inference) orders() int {
	if i.Method == Exact {
		return cmp.Or(i.Orders, 3)
	}
	return cmp.Or(i.Orders, 128)
}

func (c Config) idle(inputs learn.Inputs) settings.Idle {
	idle := train.Idle(c.Training)
	if c.ByObjective && c.Steps == 0 { // as the preset leaves it
		delete(idle, "steps")
	}
	idle.When(c.isEquivariant(), "with denoiser=equivariant", "depths", "heads", "window", "embedding", "totals", "emphasis", "degrees")
	idle.When(!c.isEquivariant(), "unless denoiser=equivariant", "layers", "bound")
	idle.When(c.ByObjective, "with by_objective=true", "noise_mean", "noise_std", "select")
	idle.When(!c.SizeAware, "with size_aware=false", "totals", "emphasis", "degrees", "feature_prior")
	idle.When(c.Objective != Clf, "unless objective=clf", "emphasis", "degrees", "enough")
	idle.When(c.Objective != Clf && c.Bound != presetBound, "unless objective=clf", "bound") // the preset serves all objectives
	idle.When(c.Objective == Clf && c.Pretrain == 0, "with objective=clf", "sharpness")
	idle.When(c.Features != FeaturesClean, "unless features=clean", "totals", "feature_prior")
	idle.When(!c.Calibrate, "with calibrate=false", "feature_prior")
	idle.When(len(inputs.NodeColumns.Attributes) == 0, "where the nodes have no attributes", "feature_prior")
	return idle
}
