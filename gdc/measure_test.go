package gdc_test

// These benchmarks measure the figures in docs/gdc.md that no command prints. Run each once:
//
//	go test ./gdc -run '^$' -bench . -benchtime 1x -timeout 1h
//
// With GRAPHNB_WORK set to the folder of "graphnb cv IMDB-BINARY --work", they load its models instead of training.

import (
	"os"
	"testing"
	"time"

	"github.com/graphnb/graphnb/gdc"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/catalog"
	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/internal/testenv"
	"github.com/graphnb/graphnb/learn"
)

func imdbFolds(b *testing.B) []graphs.Fold {
	b.Setenv("GRAPHNB_DATA", testenv.Shared(b, "data"))
	return Must(Must(catalog.Load(b.Context(), "IMDB-BINARY")).Folds())
}

func fitDefault(b *testing.B, fold graphs.Fold) *gdc.Model {
	m := gdc.New(gdc.DefaultConfig())
	return Must(m, m.Fit(b.Context(), fold.Train, fold.Valid, learn.In(os.Getenv("GRAPHNB_WORK"))))
}

// compare predicts under two lists of settings, and counts the labels that differ and the passes of each.
func compare(b *testing.B, m *gdc.Model, data *graphs.Dataset, settings ...[]string) (differing float64, passes [2]float64, first time.Duration) {
	start := time.Now()
	one := Must(Must(m.With(settings[0]...)).Predict(b.Context(), data))
	first = time.Since(start)
	for i, p := range Must(Must(m.With(settings[1]...)).Predict(b.Context(), data)) {
		if passes[0], passes[1] = passes[0]+float64(one[i].Passes), passes[1]+float64(p.Passes); p.Label != one[i].Label {
			differing++
		}
	}
	return differing, passes, first
}

// Exact inference on the 100 test graphs of fold 0, at one order.
func BenchmarkExactOnIMDB(b *testing.B) {
	fold := imdbFolds(b)[0]
	m := Must(fitDefault(b, fold).With("inference=exact", "orders=1"))
	Must(Must(m.With("ode_steps=1")).Predict(b.Context(), fold.Test)) // compiles
	for b.Loop() {
		differing, _, elapsed := compare(b, m, fold.Test, nil, []string{"ode_steps=32"})
		b.ReportMetric(elapsed.Seconds(), "s/100graphs")
		b.ReportMetric(differing, "changed-by-doubling-steps")
	}
}

// Adaptive inference against all of 300 orders, on the test graphs of all ten folds.
func BenchmarkAdaptiveOnIMDB(b *testing.B) {
	folds := imdbFolds(b)
	for b.Loop() {
		var differing, tested, adaptive, full float64
		for _, fold := range folds {
			d, passes, _ := compare(b, fitDefault(b, fold), fold.Test, nil, []string{"orders=300", "settle=0"})
			differing, tested, adaptive, full = differing+d, tested+float64(len(fold.Test.Graphs)), adaptive+passes[0], full+passes[1]
		}
		b.ReportMetric(full/adaptive, "times-fewer-passes")
		b.ReportMetric(100*(1-differing/tested), "%agreement")
	}
}
