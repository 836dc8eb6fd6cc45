package modeltest_test

import (
	"runtime"
	"slices"
	"testing"
	"time"

	_ "github.com/graphnb/graphnb/bench/baselines"
	_ "github.com/graphnb/graphnb/gdc"
	"github.com/graphnb/graphnb/graphs"
	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/learn"
)

// BenchmarkTenTimesTheGraphs reports what predicting 3,000 graphs costs with each default network, as a multiple of
// what 300 do. The larger set is the smaller ten times over, since gdc spends more on a doubtful graph. Times are the
// least of all rounds. Memory is what Go allocates, whether it is kept or not; XLA holds one batch at a time.
func BenchmarkTenTimesTheGraphs(b *testing.B) {
	small, large := Data(3, 300, true), Data(3, 0, true)
	large.Graphs = slices.Repeat(small.Graphs, 10)
	for _, kind := range []string{"gdc", "pfgnn", "gin"} {
		b.Run(kind, func(b *testing.B) {
			model := Must(learn.New(kind, "epochs=20"))
			Must(0, model.Fit(b.Context(), Data(1, 96, true), Data(2, 24, true)))
			Must(model.Predict(b.Context(), small)) // compiles
			var seconds [2][]float64
			var bytes [2]uint64
			for b.Loop() {
				for i, data := range []*graphs.Dataset{small, large} {
					var before, after runtime.MemStats
					runtime.GC()
					runtime.ReadMemStats(&before)
					start := time.Now()
					Must(model.Predict(b.Context(), data))
					seconds[i] = append(seconds[i], time.Since(start).Seconds())
					runtime.ReadMemStats(&after)
					bytes[i] = after.TotalAlloc - before.TotalAlloc
				}
			}
			b.ReportMetric(slices.Min(seconds[1])/slices.Min(seconds[0]), "time-ratio")
			b.ReportMetric(float64(bytes[1])/float64(bytes[0]), "memory-ratio")
			b.ReportMetric(slices.Min(seconds[1]), "s/3000")
		})
	}
}
