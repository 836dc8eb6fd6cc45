package gdc

import (
	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

var presets = map[string]func(Config) Config{"paper": Config.PaperMethod, "paper-size": Config.PaperSize, "equivariant": Config.Equivariant}

// PaperMethod returns c with the paper's choices, whatever the network's size: whole graphs in random
// orders, diffused features, the majority of 300 orders, and its cut-off for
// PROTEINS. For IMDB-BINARY the paper's Cutoff is 128. It is --set preset=paper.
func (c Config) PaperMethod() Config {
	c.Order, c.Features, c.SizeAware, c.Calibrate, c.Cutoff = OrderRandom, FeaturesDiffused, false, false, 192
	c.NoiseMean, c.NoiseStd, c.Select, c.Whole = -1.2, 1.2, Clf, true
	c.Crop, c.AfterWarmup = 0, true
	c.Combine, c.Orders, c.Settle = Vote, 300, 0
	return c
}

// PaperSize returns c with the official SwinGNN's size, padding and optimiser,
// which need a GPU. It is --set preset=paper-size.
func (c Config) PaperSize() Config {
	c.Network = Network{Width: 60, Depths: []int{1, 1, 3, 1}, Heads: 3, Patch: 4, Window: 8, Embedding: 512}
	c.Buckets, c.Crop = []int{128, 192, 256, 512, 1024}, 0
	c.LearningRate, c.FinalRate, c.Warmup = 1e-4, 1, 0
	return c
}

// presetBound lets a correction change the odds of an edge by a factor of 3,000. At σ = 0.3, the evidence changes them by billions.
const presetBound = 8

// Equivariant returns c with our permutation-equivariant denoiser in place of SwinGNN. It sees whole graphs of up to
// 1,024 nodes, in no particular order, and diffuses the nodes' features and the edges' labels. It is --set preset=equivariant.
func (c Config) Equivariant() Config {
	c.Denoiser, c.Width, c.Bound, c.ByObjective = equivariantName, 48, presetBound, true
	c.Order, c.Features, c.SizeAware, c.Crop = OrderNone, FeaturesDiffused, false, 0
	c.Buckets = []int{20, 36, 64, 128, 256, 512, 768, 1024}
	c.Training = learn.Training{Batch: 32, LearningRate: 5e-3, Warmup: 0.05, Clip: 1, Average: 0.99, Enough: c.Enough}
	c.ValidDraws, c.Orders = 2, 32
	return c
}

// sigma returns a quantile of the noise levels.
func (c Config) sigma(quantile float64) float64 {
	mean, std := c.noiseLevels()
	return edm.Sigma(mean, std, quantile)
}

// noiseLevels returns the mean and the deviation of ln σ.
//
// A classifier needs little noise, under which the graph is still plain to see. A sampler decides the edges between σ = 2 and 0.3.
func (c Config) noiseLevels() (mean, std float64) {
	switch {
	case !c.ByObjective:
		return c.NoiseMean, c.NoiseStd
	case c.Objective == Clf:
		return -2, 0.7
	case c.Objective == Den:
		return -0.3, 0.6
	}
	return -0.6, 0.7
}

// generates reports whether the settings that go by the objective are those for drawing graphs.
func (c Config) generates() bool { return c.ByObjective && c.Objective != Clf }

// validatedBy returns the objective whose loss a validation reports.
func (c Config) validatedBy() Objective {
	switch {
	case c.generates():
		return Den
	case c.ByObjective:
		return Clf
	}
	return c.Select
}

// selection keeps the last weights of a model that is to generate, unless it is told to stop early.
// On small sets, samples go on improving long after the validation graphs' L_DEN has stopped falling.
func (c Config) selection() train.Selection {
	if c.generates() && c.Patience == 0 && c.MaxSteps == 0 {
		return train.Latest
	}
	return train.LowestLoss
}

// training returns the loop's settings. A model that is to generate has more to learn than the classes.
func (c Config) training() learn.Training {
	t := c.Training
	if c.Objective != Clf {
		t.Enough = 0
	}
	if c.ByObjective && t.Epochs == 0 && t.Steps == 0 && t.MaxSteps == 0 {
		t.Steps = 1200
		if c.generates() {
			t.Steps = 4000
		}
	}
	return t
}
