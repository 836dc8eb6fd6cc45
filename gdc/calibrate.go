package gdc

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

// calibrationOrders is how many orders of each validation graph Fit scores to calibrate.
const calibrationOrders = 16

// calibration turns scores into logits: score/Temperature + LogPrior + FeatureWeight × the feature prior's logits.
type calibration struct {
	Temperature   float64   `json:"temperature"`
	LogPrior      []float64 `json:"log_prior"` // for each class, up to a constant
	FeatureWeight float64   `json:"feature_weight,omitempty"`
}

func (c calibration) logits(scores, features []float64) []float64 {
	logits := floats.AddScaledTo(make([]float64, len(scores)), c.LogPrior, 1/c.Temperature, scores)
	floats.AddScaled(logits, c.FeatureWeight, features)
	return logits
}

// logits applies the calibration of the model's method. Without one, only a true
// log-likelihood gets the prior of Eq. 14: beside a mean error it would outvote the model.
func (m *Model) logits(scores, features []float64) []float64 {
	if c, ok := m.learnt.Calibration[m.config.Method]; ok {
		return c.logits(scores, features)
	}
	if m.config.Method == Exact {
		return calibration{Temperature: 1, LogPrior: m.logPrior()}.logits(scores, features)
	}
	return floats.ScaleTo(make([]float64, len(scores)), m.config.errorScale(), scores)
}

// logPrior returns the log share of each class in training, with one graph added to each.
func (m *Model) logPrior() []float64 {
	prior := make([]float64, len(m.learnt.Counts))
	for i, count := range m.learnt.Counts {
		prior[i] = math.Log(float64(count + 1))
	}
	floats.AddConst(-floats.LogSumExp(prior), prior)
	return prior
}

// Calibrated returns a model with the same weights whose probabilities, under
// its present [Inference], use a temperature, a class prior and a weight of the feature prior fitted on valid.
// Fit does this for [Approx] unless Config.Calibrate is off.
func (m *Model) Calibrated(ctx context.Context, valid *graphs.Dataset, options ...learn.Option) (*Model, error) {
	s, items, err := m.start(ctx, valid, options)
	if err != nil {
		return nil, err
	}
	s.close()
	if err := valid.CheckLabelled(); err != nil {
		return nil, err
	}
	for _, g := range valid.Graphs {
		if _, err := m.classIndex(g.Label); err != nil {
			return nil, err
		}
	}
	calibrated := *m
	if err := calibrated.calibrate(ctx, m.config.Inference, accepted(items), s.Options); err != nil {
		return nil, err
	}
	return &calibrated, nil
}

func (m *Model) calibrate(ctx context.Context, inference Inference, items []*item, o learn.Options) error {
	if len(items) == 0 {
		return errors.New("the cutoff leaves no graph to calibrate on")
	}
	scoring := *m
	scoring.config.Inference = inference
	s, err := scoring.open(ctx, o)
	if err != nil {
		return err
	}
	defer s.close()
	examples := make([]example, len(items))
	var fault error
	err = s.draw(ctx, items, s.inference("calibrating"), func(i int, t *tally) {
		examples[i], fault = example{t.mean(), m.featureLogits(items[i]), items[i].class}, cmp.Or(fault, t.check())
	})
	if err = cmp.Or(err, fault); err != nil {
		return err
	}

	// Logits trained by L_CLF hold the prior already, and a hundred graphs can say little more about it.
	// They hold much of the feature prior too, which therefore counts half.
	expected, spread := calibration{LogPrior: make([]float64, len(m.learnt.Classes))}, 0.15
	if m.learnt.Prior != nil {
		expected.FeatureWeight = 0.5
	}
	if inference.Method == Exact || m.config.Objective == Den {
		expected.LogPrior, spread = m.logPrior(), 1
	}
	fitted, err := fitCalibration(ctx, examples, expected, spread)
	if err != nil {
		return err
	}
	all := map[Method]calibration{}
	maps.Copy(all, m.learnt.Calibration)
	all[inference.Method], m.learnt.Calibration = fitted, all
	return nil
}

// example is what calibration knows of one validation graph.
type example struct {
	scores, features []float64 // the network's mean scores, and the feature prior's logits
	class            int
}

// fitCalibration maximises the posterior of the true classes. Each class's log prior is
// N(expected.LogPrior, spread²) beforehand, and the feature prior's weight is near expected's. The log temperature
// has a wide normal prior about the scores' own scale, which keeps it finite when every validation graph is right.
func fitCalibration(ctx context.Context, examples []example, expected calibration, spread float64) (calibration, error) {
	const temperatureSpread, weightSpread = 2, 0.3
	centred, unit := make([][]float64, len(examples)), 0.0
	for i, e := range examples {
		centred[i] = slices.Clone(e.scores)
		floats.AddConst(-stat.Mean(e.scores, nil), centred[i])
		unit += floats.Dot(centred[i], centred[i]) / float64(len(e.scores)*len(examples))
	}
	unit = cmp.Or(math.Sqrt(unit), 1)
	at := func(x []float64) calibration {
		return calibration{Temperature: unit * math.Exp(x[0]), FeatureWeight: x[1], LogPrior: x[2:]}
	}
	means := slices.Concat([]float64{0, expected.FeatureWeight}, expected.LogPrior)
	spreads := slices.Concat([]float64{temperatureSpread, weightSpread}, slices.Repeat([]float64{spread}, len(expected.LogPrior)))

	best, err := minimise(ctx, means, len(examples), func(gradient, x []float64) (loss float64) {
		for i := range x {
			z := (x[i] - means[i]) / spreads[i]
			loss, gradient[i] = loss+z*z/2, z/spreads[i]
		}
		c := at(x)
		for i, e := range examples {
			surprise, residual := crossEntropy(c.logits(centred[i], e.features), e.class)
			loss += surprise
			gradient[0] -= floats.Dot(residual, centred[i]) / c.Temperature
			gradient[1] += floats.Dot(residual, e.features)
			floats.Add(gradient[2:], residual)
		}
		return loss
	})
	if err != nil {
		return calibration{}, err
	}
	return at(best), nil
}
