package gdc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

// calibrationOrders is how many orders of each validation graph Fit scores to calibrate.
const calibrationOrders = 16

// calibration turns scores into logits: score/Temperature + LogPrior.
type calibration struct {
	Temperature float64   `json:"temperature"`
	LogPrior    []float64 `json:"log_prior"` // for each class, up to a constant
}

func (c calibration) logits(scores []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(scores)), c.LogPrior, 1/c.Temperature, scores)
}

// logits applies the calibration of the model's method. Without one, only a true
// log-likelihood gets the prior of Eq. 14: beside a mean error it would outvote the model.
func (m *Model) logits(scores []float64) []float64 {
	if c, ok := m.learnt.Calibration[m.config.Method]; ok {
		return c.logits(scores)
	}
	if m.config.Method == Exact {
		return calibration{1, m.logPrior()}.logits(scores)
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
// its present [Inference], use a temperature and a class prior fitted on valid.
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
	scores, classes := make([][]float64, len(items)), make([]int, len(items))
	var fault error
	err = s.draw(ctx, items, s.inference("calibrating"), func(i int, t *tally) {
		scores[i], classes[i], fault = t.mean(), items[i].class, cmp.Or(fault, t.check())
	})
	if err = cmp.Or(err, fault); err != nil {
		return err
	}

	// Logits trained by L_CLF hold the prior already, and a hundred graphs can say little more about it.
	expected, spread := make([]float64, len(m.learnt.Classes)), 0.15
	if inference.Method == Exact || m.config.Objective == Den {
		expected, spread = m.logPrior(), 1
	}
	fitted, err := fitCalibration(scores, classes, expected, spread)
	if err != nil {
		return err
	}
	all := map[Method]calibration{}
	maps.Copy(all, m.learnt.Calibration)
	all[inference.Method], m.learnt.Calibration = fitted, all
	return nil
}

// fitCalibration maximises the posterior of the true classes. Each class's log prior is
// N(expected, spread²) beforehand. The log temperature has a wide normal prior about the
// scores' own scale, which keeps it finite when every validation graph is right.
func fitCalibration(scores [][]float64, classes []int, expected []float64, spread float64) (calibration, error) {
	const temperatureSpread = 2
	centred, unit := make([][]float64, len(scores)), 0.0
	for i, s := range scores {
		centred[i] = slices.Clone(s)
		floats.AddConst(-stat.Mean(s, nil), centred[i])
		unit += floats.Dot(centred[i], centred[i]) / float64(len(s)*len(scores))
	}
	unit = cmp.Or(math.Sqrt(unit), 1)
	at := func(x []float64) calibration { return calibration{unit * math.Exp(x[0]), x[1:]} }

	evaluate := func(gradient, x []float64) float64 {
		c := at(x)
		loss := x[0] * x[0] / (2 * temperatureSpread * temperatureSpread)
		gradient[0] = x[0] / (temperatureSpread * temperatureSpread)
		for class, prior := range c.LogPrior {
			z := (prior - expected[class]) / spread
			loss, gradient[1+class] = loss+z*z/2, z/spread
		}
		for i, s := range centred {
			logits := c.logits(s)
			loss += floats.LogSumExp(logits) - logits[classes[i]]
			residual := softmax(logits)
			residual[classes[i]]--
			floats.Add(gradient[1:], residual)
			gradient[0] -= floats.Dot(residual, s) / c.Temperature
		}
		return loss
	}
	scratch := make([]float64, 1+len(expected))
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 { return evaluate(scratch, x) },
		Grad: func(gradient, x []float64) { evaluate(gradient, x) },
	}, append([]float64{0}, expected...), &optimize.Settings{GradientThreshold: 1e-6 * float64(len(scores))}, &optimize.LBFGS{})
	if result == nil { // with a result, an error says only that rounding ended the line search at the best point so far
		return calibration{}, fmt.Errorf("calibrating: %w", err)
	}
	return at(result.X), nil
}
