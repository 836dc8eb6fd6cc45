package gdc

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/gdc/internal/edm"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/internal/nn"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/internal/testenv"
	"github.com/graphnb/graphnb/internal/train"
	"github.com/graphnb/graphnb/learn"
)

var tinyEquivariant = strings.Fields("preset=equivariant objective=sum width=12 layers=2 buckets=8,24 epochs=100 every=25 learning_rate=0.01 orders=16 ode_steps=8 sampling=32")

// bonded is [Data] with a label on each edge: "same" between nodes of one colour, and "mixed" otherwise.
func bonded(seed uint64, count int) *graphs.Dataset {
	data := Data(seed, count, true)
	data.EdgeColumns.Labels = []string{"bond"}
	for _, g := range data.Graphs {
		g.EdgeFeatures.Labels = [][]string{nil}
		for _, e := range g.Edges {
			g.EdgeFeatures.Labels[0] = append(g.EdgeFeatures.Labels[0], bondOf(g, e))
		}
	}
	return data
}

func bondOf(g *graphs.Graph, e graphs.Edge) string {
	if colours := g.NodeFeatures.Labels[0]; colours[e.U] == colours[e.V] {
		return "same"
	}
	return "mixed"
}

var trainedEquivariant = sync.OnceValue(func() *Model {
	m := New(Must(DefaultConfig().Set(append(slices.Clone(tinyEquivariant), "epochs=250")...)))
	return Must(m, m.Fit(context.Background(), bonded(1, 96), bonded(2, 24)))
})

func TestTheEquivariantDenoiserConforms(t *testing.T) {
	testenv.Long(t, "trains several networks")
	Run(t, kind, tinyEquivariant...)
}

// drawn fills a row with a graph in some order, and gives each variable noise that belongs to its nodes, wherever they stand.
func drawn(b *batch, row int, it *item, nodes []int, noise func(key string) float32) {
	b.setGraph(row, it, nodes)
	values := b.of(b.noise, row)
	for i, u := range nodes {
		for j, v := range nodes[:i] {
			values[b.pair(i, j)] = noise(fmt.Sprint(min(u, v), max(u, v)))
			for l := range b.row.edgeLabels {
				values[b.label(i, j, l)] = noise(fmt.Sprint(min(u, v), max(u, v), l))
			}
		}
		for f := range b.row.diffused {
			values[b.feature(i, f)] = noise(fmt.Sprint("node", u, f))
		}
	}
}

func TestNeitherRenumberingNorPaddingChangesAnErrorOrALikelihood(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the network and its ODE at two sizes")
	}
	m, f := ReadFixture("testdata/v2-equivariant")
	s, items, err := m.(*Model).start(t.Context(), f.Data, nil)
	defer Must(s, err).Close()
	it, a, r := items[1], s.architecture(), rng.New(1, "test")
	orders := [][]int{r.Perm(it.Nodes), r.Perm(it.Nodes), r.Perm(it.Nodes)}
	normal := func(key string) float32 { return float32(rng.New(1, key).NormFloat64()) }
	sign := func(key string) float32 { return float32(2*rng.New(1, key).IntN(2) - 1) }
	var errors, logs []float64
	for _, size := range []int{8, 12} {
		noisy, probed := a.newBatch(len(orders), size, 1), a.newBatch(len(orders), size, 1)
		for row, order := range orders {
			drawn(noisy, row, it, order, normal)
			drawn(probed, row, it, order, sign)
			noisy.sigma[row] = 0.8
		}
		for _, e := range Must(evaluate[[]float32](t.Context(), s, "errors", noisy, func(p nn.Params, in inputs) *graph.Node { return graph.ReduceSum(a.errors(p, in), -1) })) {
			errors = append(errors, float64(e))
		}
		logs = append(logs, Must(edm.LogLikelihood(func(x []float32, level float64) (denoised, trace []float32, err error) {
			out, err := s.probe(t.Context(), probed.at(x, level))
			return out.Denoised, out.Trace, err
		}, probed.x, slices.Repeat([]int{probed.free(it.Nodes)}, len(orders)), 4, 16))...)
	}
	for name, values := range map[string][]float64{"errors": errors, "likelihoods": logs} {
		if !(slices.Max(values)-slices.Min(values) < 1e-4*math.Abs(values[0])) {
			t.Errorf("the %s are %v", name, values)
		}
	}
}

// Weights that have drifted far stand in for a long training under L_CLF.
func TestABoundedClassifierCannotOverturnPlainEvidence(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the network twice")
	}
	for _, bound := range []float64{0, DefaultConfig().Equivariant().Bound} {
		loaded, f := ReadFixture("testdata/v2-equivariant")
		m := loaded.(*Model)
		m.config.Objective, m.config.Bound = Clf, bound
		for i := range m.learnt.Weights {
			m.learnt.Weights[i] *= 20
		}
		s, items, err := m.start(t.Context(), f.Data, nil)
		defer Must(s, err).Close()
		it, b := items[1], s.architecture().newBatch(1, 12, 1)
		b.setGraph(0, it, it.order(rng.New(1, "test")))
		denoised := Must(s.denoised(t.Context(), b.at(b.x, 0.1)))

		var edges, nodeLabels, edgeLabels []float64
		change := func(i int) float64 { return float64(denoised[i] - b.x[i]) }
		for i := range it.Nodes {
			for j := range i {
				edges = append(edges, change(b.pair(i, j))-change(b.pair(0, 1))) // the error added on purpose is the same for all pairs
				edgeLabels = append(edgeLabels, change(b.label(i, j, 0)))
			}
			nodeLabels = append(nodeLabels, change(b.feature(i, 0)))
		}
		for name, changes := range map[string][]float64{"edges": edges, "node labels": nodeLabels, "edge labels": edgeLabels} {
			if most := floats.Norm(changes, math.Inf(1)); (most < 0.01) != (bound > 0) {
				t.Errorf("with a bound of %v, the %s change by up to %v", bound, name, most)
			}
		}
	}
}

func TestTheTrainedEquivariantDenoiser(t *testing.T) {
	testenv.Long(t, "trains a network to generate")
	m, data := trainedEquivariant(), bonded(3, 30)
	t.Run("draws its classes, and bonds that suit their nodes", func(t *testing.T) {
		sparse, dense := Must(m.Sample(t.Context(), "-1", 20)), Must(m.Sample(t.Context(), "=1+1", 20))
		if err := dense.Check(); err != nil || density(sparse) > 0.2 || density(dense) < 0.8 {
			t.Errorf("densities %v and %v; %v", density(sparse), density(dense), err)
		}
		suited, edges := 0, 0
		for _, g := range dense.Graphs {
			for i, e := range g.Edges {
				if edges++; g.EdgeFeatures.Labels[0][i] == bondOf(g, e) {
					suited++
				}
			}
			if math.Abs(g.NodeFeatures.Attributes[0][0]-50) > 5 {
				t.Errorf("%+v", g)
			}
		}
		if suited < edges*8/10 { // chance is a half
			t.Errorf("%d of %d bonds suit their nodes", suited, edges)
		}
		if few := Must(m.Sample(t.Context(), "-1", 3)); !reflect.DeepEqual(few.Graphs, sparse.Graphs[:3]) {
			t.Error("a sample depends on the count")
		}
	})
	t.Run("classifies by both inferences", func(t *testing.T) {
		for _, inference := range []string{"approx", "exact"} {
			predictions := Must(Must(m.With("inference="+inference)).Predict(t.Context(), data))
			if scores := Must(learn.Evaluate(data, m.Classes(), predictions)); scores.Accuracy < 0.8 {
				t.Errorf("%s: %+v", inference, scores)
			}
		}
	})
	t.Run("splits all of its evidence", func(t *testing.T) {
		plain := Must(m.With("settle=0"))
		plain.learnt.Calibration, plain.config.Sharpness = nil, 1
		few := data.Subset([]int{1})
		e, p := Must(plain.Explain(t.Context(), few, "=1+1", "-1"))[0], Must(plain.Predict(t.Context(), few))[0].Probabilities
		if sum := floats.Sum(slices.Concat(e.Pairs...))/2 + floats.Sum(e.Nodes); math.Abs(sum-math.Log(p[2]/p[0])) > 1e-3 {
			t.Errorf("the parts give %v, and the prediction %v", sum, math.Log(p[2]/p[0]))
		}
	})
	t.Run("finds wrong bonds novel", func(t *testing.T) {
		known, wrong := data.Subset([]int{2, 5, 8}), bonded(3, 30).Subset([]int{2, 5, 8})
		for _, g := range wrong.Graphs {
			for i, bond := range g.EdgeFeatures.Labels[0] {
				g.EdgeFeatures.Labels[0][i] = map[string]string{"same": "mixed", "mixed": "same"}[bond]
			}
		}
		usual, novel := Must(m.Novelty(t.Context(), known, bonded(2, 24))), Must(m.Novelty(t.Context(), wrong, bonded(2, 24)))
		if floats.Sum(usual) >= floats.Sum(novel) {
			t.Errorf("novelty %v, and with wrong bonds %v", usual, novel)
		}
	})
}

// A node's degree is all that the formula does not know of a regular graph. Its L_DEN under the paper's noise levels is 0.62.
func TestTheEquivariantDenoiserBeatsTheFormula(t *testing.T) {
	testenv.Long(t, "trains a network to denoise")
	fold := Must(synth.KRegular(0).Folds())[0]
	m := New(Must(DefaultConfig().Set("preset=equivariant", "objective=den", "width=16", "layers=2", "epochs=12", "every=12", "calibrate=false")))
	Must(m, m.Fit(t.Context(), fold.Train, fold.Valid))
	m.config.ByObjective = false
	if loss := Must(m.DenoisingLoss(t.Context(), fold.Test)); math.Abs(loss.Formula-0.62) > 0.03 || loss.Model > 0.95*loss.Formula {
		t.Errorf("%+v", loss)
	}
}

func TestThePresetFollowsTheObjectiveInEitherOrder(t *testing.T) {
	before, after := Must(DefaultConfig().Set("objective=sum", "preset=equivariant")), Must(DefaultConfig().Set("preset=equivariant", "objective=sum"))
	classifier := DefaultConfig().Equivariant()
	if !reflect.DeepEqual(before, after) || after.sigma(0.5) < 0.4 || classifier.sigma(0.5) > 0.2 || after.validatedBy() == Clf || after.training().Steps <= classifier.training().Steps {
		t.Errorf("%+v, and in the other order %+v", before, after)
	}
}

func TestOnlyAGeneratorKeepsItsLastWeights(t *testing.T) {
	for settings, last := range map[string]bool{
		"preset=equivariant objective=sum": true, "preset=equivariant objective=sum patience=3": false, "preset=equivariant": false, "objective=sum": false,
	} {
		if got := Must(DefaultConfig().Set(strings.Fields(settings)...)).selection() == train.Latest; got != last {
			t.Errorf("%s: the last weights are kept: %v", settings, got)
		}
	}
}

func TestTheEquivariantDenoiserRefusesALargeGraphFirst(t *testing.T) {
	data := Data(1, 6, false)
	data.Graphs[5].Nodes = 1025
	WantError(t, New(DefaultConfig().Equivariant()).Screen(data), "1025 nodes", "limit is 1024")
}

func TestEdgeColumnsThatAreNotDiffusedGetAWarning(t *testing.T) {
	data := bonded(1, 30)
	data.EdgeColumns = graphs.Columns{Labels: []string{"bond", "id"}, Attributes: []string{"length"}}
	for _, g := range data.Graphs {
		g.EdgeFeatures.Labels, g.EdgeFeatures.Attributes = append(g.EdgeFeatures.Labels, nil), [][]float64{make([]float64, len(g.Edges))}
		for i := range g.Edges {
			g.EdgeFeatures.Labels[1] = append(g.EdgeFeatures.Labels[1], fmt.Sprint(i))
		}
	}
	var warnings []string
	kept := fitEdgeLabels(data, func(w string) { warnings = append(warnings, w) })
	if _, err := kept.BindAmong(data, nil); err != nil || kept.Width() != 2 || len(warnings) != 2 || !strings.Contains(warnings[0], `"id"`) {
		t.Errorf("%+v, %q, %v", kept, warnings, err)
	}
}

func TestOpensAnEquivariantModel(t *testing.T) {
	const stem = "testdata/v2-equivariant"
	if !testing.Short() {
		CheckFixture(t, stem)
	}
	for name, damage := range map[string]func(*Model){
		"no shares":   func(m *Model) { m.learnt.Shares = nil },
		"few shares":  func(m *Model) { m.learnt.Shares.NodeLabels = nil },
		"edge labels": func(m *Model) { m.learnt.Edges.Edges = false },
		"denoiser":    func(m *Model) { m.config.Denoiser = "" },
	} {
		m, path := Must(Load(stem+".model")), filepath.Join(t.TempDir(), name)
		damage(m)
		_, err := Load(Must(path, m.Save(path)))
		WantError(t, err, path, "damaged")
	}
}

func TestThePapersMethodSelectsNoCheckpointDuringTheWarmUp(t *testing.T) {
	if testing.Short() {
		t.Skip("trains a network")
	}
	m := New(tinyConfig("after_warmup=true", "epochs=8", "every=1", "warmup=0.6"))
	if curve := Must(m, m.Fit(t.Context(), Data(1, 96, true), Data(2, 24, true))).Curve(); curve[0].Epoch != 5 || len(curve) != 4 {
		t.Errorf("%+v", curve)
	}
	if paper := DefaultConfig().PaperMethod(); !paper.AfterWarmup || paper.Crop != 0 {
		t.Errorf("%+v", paper)
	}
}
