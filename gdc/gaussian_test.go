package gdc

// Data that is N(mean, std²) in every free variable has the denoiser
// D(x, σ) = mean + (x - mean)·std²/(std² + σ²) and a likelihood in closed form.
// These tests put that denoiser in the network's place, and keep all the rest.

import (
	"fmt"
	"math"
	"slices"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/rng"
)

func must[T any](value T, err error) T { return modeltest.Must(value, err) }

func gaussian(class int) distuv.Normal {
	return distuv.Normal{Mu: 0.3 - 0.4*float64(class), Sigma: 0.7 + 0.2*float64(class)}
}

type gaussianDenoiser struct{ swinDenoiser }

func (gaussianDenoiser) setContext([]float32, *item) {}
func (gaussianDenoiser) contextWidth() int           { return 1 }

func (s *session) gaussian() architecture {
	a := s.architecture()
	a.denoiser = gaussianDenoiser{}
	return a
}

func (gaussianDenoiser) denoise(_ nn.Params, in inputs) edm.Denoiser {
	return func(x, sigma *Node) *Node {
		class := ConvertDType(in.Class, x.DType())
		mean, variance := AddScalar(MulScalar(class, -0.4), 0.3), Square(AddScalar(MulScalar(class, 0.2), 0.7))
		shrink := Div(variance, Add(variance, Square(InsertAxes(sigma, -1))))
		return InsertAxes(Mul(PositiveIndicator(in.Weight), Add(mean, Mul(Sub(x, mean), shrink))), 1)
	}
}

// forms runs a test without and with diffused node features.
func forms(t *testing.T, settings []string, test func(t *testing.T, s *session, items []*item)) {
	for _, withFeatures := range []bool{false, true} {
		t.Run(fmt.Sprint("features=", withFeatures), func(t *testing.T) {
			data := modeltest.Data(1, 3, withFeatures)
			s, items, err := untrained(data, append(settings, "features=diffused")...).start(t.Context(), data, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			test(t, s, items)
		})
	}
}

func TestGaussianLikelihood(t *testing.T) {
	forms(t, []string{"ode_steps=16"}, func(t *testing.T, s *session, items []*item) {
		score := s.integrate(s.gaussian(), 2)
		var views []view
		for _, it := range items {
			views = append(views, s.view(it, 0, 0))
		}
		// The prior N(0, t²) ignores the data's mean, which shows at t = 4 and has gone by t = 80.
		for end, tolerance := range map[float64]float64{80: 0.01, 4: 0.1} {
			s.config.ODEEnd = end
			got, padded := must(score(t.Context(), 8, views)), must(score(t.Context(), 24, views))
			for i, v := range views {
				for class := range 3 {
					normal, edges := gaussian(class), float64(len(v.Edges))
					want := edges*normal.LogProb(1) + (float64(v.Nodes*(v.Nodes-1)/2)-edges)*normal.LogProb(-1)
					for _, code := range v.codes {
						want += normal.LogProb(float64(code))
					}
					if !(math.Abs(got[i][class]/want-1) < tolerance) || !(math.Abs(got[i][class]-padded[i][class]) < 1e-3) {
						t.Errorf("t = %v, graph %d, class %d: %v, padded %v, want %v", end, i, class, got[i][class], padded[i][class], want)
					}
				}
			}
		}
	})
}

func TestGaussianSamples(t *testing.T) {
	forms(t, []string{"sampling=256", "buckets=24"}, func(t *testing.T, s *session, items []*item) {
		a, copies := s.gaussian(), make([]*item, 100)
		for i := range copies {
			copies[i] = &item{Graph: &graphs.Graph{Nodes: 20}, key: uint64(i), codes: make([]float32, 20*a.diffused)}
		}
		var pairs, features []float64
		err := s.sample(t.Context(), a, copies, func(_ *item, x []float32, r row) {
			size := r.size
			for i, v := range x {
				switch row, column := i/size, i%size; {
				case row < column && column < 20:
					pairs = append(pairs, float64(v))
				case row >= size && i-size*size < 20*a.diffused:
					features = append(features, float64(v))
				case v != 0:
					t.Fatalf("entry %d is no variable, but holds %v", i, v)
				}
			}
		})
		if err != nil || len(pairs) != 100*190 || len(features) != 100*20*a.diffused {
			t.Fatal(len(pairs), len(features), err)
		}
		for _, values := range [][]float64{pairs, features}[:1+min(1, a.diffused)] {
			if mean, variance := stat.MeanVariance(values, nil); math.Abs(mean-0.3) > 0.025 || math.Abs(variance/0.49-1) > 0.06 {
				t.Errorf("mean %v and variance %v, want 0.3 and 0.49", mean, variance)
			}
		}
	})
}

// The full Jacobian's diagonal comes from finite differences, with one row of the batch for each free variable.
func TestHutchinsonAgreesWithTheFullJacobian(t *testing.T) {
	if testing.Short() {
		t.Skip("trains two networks")
	}
	forms(t, []string{"epochs=20", "calibrate=false"}, func(t *testing.T, s *session, items []*item) {
		const rows, sigma, step = 1024, 0.6, 0.02
		trained := New(s.config) // random weights add too little to the trace
		must(0, trained.Fit(t.Context(), modeltest.Data(1, 96, len(items[0].codes) > 0), modeltest.Data(2, 6, len(items[0].codes) > 0)))
		s = must(trained.open(t.Context(), s.options))
		defer s.Close()
		b, r := s.architecture().newBatch(rows, 8, 1), rng.New(1, "test")
		v := s.view(items[1], 0, 0)
		for row := range rows {
			b.setGraph(row, v.item, v.nodes)
			b.setNoise(row, sigma, func() float64 { return float64(2*r.IntN(2) - 1) })
		}
		evaluate := func(x []float32) probed[[]float32] { return must(s.probe(t.Context(), b.at(x, sigma))) }
		var free []int // in row i, the place of the i-th free variable
		for i, w := range b.of(b.weight, 0) {
			if w > 0 {
				free = append(free, len(free)*b.length()+i)
			}
		}
		want := 0.0
		for _, sign := range []float32{-1, 1} {
			x := slices.Clone(b.x)
			for _, i := range free {
				x[i] += sign * step
			}
			denoised := evaluate(x).Denoised
			for _, i := range free {
				want += float64(sign*denoised[i]) / (2 * step)
			}
		}
		var traces []float64
		for _, trace := range evaluate(b.x).Trace {
			traces = append(traces, float64(trace))
		}
		got, std := stat.MeanStdDev(traces, nil)
		tolerance, skip := 4*std/math.Sqrt(rows), float64(len(free))*0.25/(0.25+sigma*sigma)
		if len(free) != b.free(v.Nodes) || math.Abs(got-want) > tolerance {
			t.Errorf("the trace over %d variables is %v ± %v, want %v", len(free), got, tolerance, want)
		}
		if math.Abs(want-skip) < 2*tolerance {
			t.Errorf("the test is blind: the network adds only %v to the trace", want-skip)
		}
	})
}
