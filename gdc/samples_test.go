package gdc_test

// BenchmarkSamples measures the equivariant denoiser's samples, for docs/equivariant.md:
//
//	go test ./gdc -run '^$' -bench Samples -benchtime 1x -timeout 1h

import (
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/stat"

	"github.com/graphnb/graphnb/gdc"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/catalog"
	"github.com/graphnb/graphnb/graphs/mmd"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/graphs/wl"
	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/internal/testenv"
	"github.com/graphnb/graphnb/learn"
)

func BenchmarkSamples(b *testing.B) {
	b.Setenv("GRAPHNB_DATA", testenv.Shared(b, "data"))
	for _, name := range []string{"k-regular", "MUTAG", "NCI1"} {
		b.Run(name, func(b *testing.B) {
			fold := Must(Must(catalog.Load(b.Context(), name)).Folds())[0]
			m := gdc.New(Must(gdc.DefaultConfig().Set("preset=equivariant", "objective=sum")))
			Must(m, m.Fit(b.Context(), fold.Train, fold.Valid, learn.In(os.Getenv("GRAPHNB_WORK"))))
			for b.Loop() {
				samples := sampleLike(b, m, fold.Train, 200)
				if name == "k-regular" {
					reportRegularity(b, samples)
				} else {
					reportDistances(b, samples, fold)
				}
				if name == "MUTAG" {
					reportMolecules(b, samples, fold.Train)
				}
			}
		})
	}
}

// sampleLike draws about count graphs, with the classes in the shares of data.
func sampleLike(b *testing.B, m *gdc.Model, data *graphs.Dataset, count int) *graphs.Dataset {
	all := data.Subset(nil)
	for _, class := range m.Classes() {
		all.Graphs = append(all.Graphs, Must(m.Sample(b.Context(), class, count*data.ClassCounts()[class]/len(data.Graphs))).Graphs...)
	}
	return all
}

func reportRegularity(b *testing.B, samples *graphs.Dataset) {
	degrees, regular := map[string][]float64{}, 0.0
	for _, g := range samples.Graphs {
		for _, degree := range g.Degrees() {
			degrees[g.Label] = append(degrees[g.Label], float64(degree))
		}
		if slices.Min(g.Degrees()) == slices.Max(g.Degrees()) {
			regular++
		}
	}
	for class, list := range degrees {
		mean, deviation := stat.MeanStdDev(list, nil)
		b.ReportMetric(mean, "mean-degree-"+class)
		b.ReportMetric(deviation, "deviation-"+class)
	}
	b.ReportMetric(100*regular/float64(len(samples.Graphs)), "%regular")
}

// reportDistances gives the MMD from the held-out graphs, over that of Erdős–Rényi graphs with the training graphs' sizes and densities.
func reportDistances(b *testing.B, samples *graphs.Dataset, fold graphs.Fold) {
	heldOut, random, real, r := fold.Test.Subset(nil), &graphs.Dataset{}, fold.Train.Subset(nil), rng.New(0, "test")
	heldOut.Graphs = slices.Concat(fold.Valid.Graphs, fold.Test.Graphs)
	for range samples.Graphs {
		g := fold.Train.Graphs[r.IntN(len(fold.Train.Graphs))]
		real.Graphs = append(real.Graphs, g)
		random.Graphs = append(random.Graphs, Must(synth.ErdosRenyi(r, g.Nodes, 2*float64(len(g.Edges))/float64(g.Nodes*(g.Nodes-1)))))
	}
	unit := Must(mmd.Compare(random, heldOut))
	for name, data := range map[string]*graphs.Dataset{"": samples, "-training": real} {
		d := Must(mmd.Compare(data, heldOut))
		b.ReportMetric(d.Degree/unit.Degree, "degree"+name)
		b.ReportMetric(d.Clustering/unit.Clustering, "clustering"+name)
		b.ReportMetric(d.Spectral/unit.Spectral, "spectral"+name)
	}
}

func reportMolecules(b *testing.B, samples, train *graphs.Dataset) {
	implausible := func(g *graphs.Graph) bool { return !isPlausible(g) }
	valid := slices.DeleteFunc(slices.Clone(samples.Graphs), implausible)
	connected := slices.DeleteFunc(slices.Clone(samples.Graphs), func(g *graphs.Graph) bool { return len(topo.ConnectedComponents(g.Gonum())) > 1 })
	b.ReportMetric(100*float64(len(connected))/float64(len(samples.Graphs)), "%connected")
	first, _, err := wl.Classes(b.Context(), slices.Concat(train.Graphs, valid))
	novel := 0.0
	for i, twin := range Must(first, err)[len(train.Graphs):] {
		if twin == len(train.Graphs)+i {
			novel++
		}
	}
	b.ReportMetric(100*float64(len(valid))/float64(len(samples.Graphs)), "%plausible")
	b.ReportMetric(100*novel/float64(len(valid)), "%of-those-new")
	b.ReportMetric(100*float64(len(slices.DeleteFunc(slices.Clone(train.Graphs), implausible)))/float64(len(train.Graphs)), "%plausible-training")
}

// isPlausible reports whether a molecule of MUTAG is connected, and has no atom above its valence.
// The sum of the bond orders is rounded down, since an atom of two aromatic rings has three bonds of 1.5.
func isPlausible(g *graphs.Graph) bool {
	valences := []float64{4, 4, 2, 1, 1, 1, 1} // C, N as in a nitro group, O, F, I, Cl, Br
	orders := []float64{1.5, 1, 2, 3}
	bonds := make([]float64, g.Nodes)
	for i, e := range g.Edges {
		order := orders[Must(strconv.Atoi(g.EdgeFeatures.Labels[0][i]))]
		bonds[e.U] += order
		bonds[e.V] += order
	}
	for v, atom := range g.NodeFeatures.Labels[0] {
		if math.Floor(bonds[v]) > valences[Must(strconv.Atoi(atom))] {
			return false
		}
	}
	return len(topo.ConnectedComponents(g.Gonum())) == 1
}
