package modeltest_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/internal/testenv"
	"github.com/graphnb/graphnb/learn"
)

// resident returns the process's resident memory in MB. Go's garbage is returned first, and XLA's counts.
func resident() float64 {
	debug.FreeOSMemory()
	var size, pages int
	Must(fmt.Sscan(string(Must(os.ReadFile("/proc/self/statm"))), &size, &pages))
	return float64(pages*os.Getpagesize()) / 1e6
}

// wantFlat takes a reading after each tenth of the work. The first may come before the allocators have settled.
func wantFlat(t *testing.T, work string, readings []float64) {
	const mostGrowth = 8 // MB, which is 1 KB for each step or prediction
	fmt.Printf("%s: %.0f MB\n", work, readings)
	if len(readings) != 10 || slices.Max(readings[1:])-readings[1] > mostGrowth {
		t.Errorf("memory grows over %s", work)
	}
}

// Each model has a process of its own, where no memory that earlier tests have freed can hide a leak.
func TestMemoryIsFlat(t *testing.T) {
	testenv.Long(t, "takes 10,000 steps with each model")
	const total = 10_000
	for kind, test := range map[string]struct {
		settings string
		perCall  int // graphs
	}{
		"gdc":   {"width=12 heads=1 depths=1 embedding=16 buckets=8 orders=8", 40}, // a pass costs the same for up to 42
		"pfgnn": {"width=8 layers=1 depth=1 particles=2 draws=2 norm=none", 1},
		"gin":   {"width=8 layers=1", 1},
	} {
		t.Run(kind, func(t *testing.T) {
			if ChildArgs() == nil {
				// This fills the cache of executables. A child that compiled would slowly reuse the pages that the compiler freed, which looks like a leak.
				first := Must(learn.New(kind, strings.Fields(test.settings+" batch=4 epochs=1")...))
				Must(0, first.Fit(t.Context(), Data(1, 80, true), Data(2, 24, true)))
				Must(first.Predict(t.Context(), Data(3, test.perCall, true)))

				output, err := Child(t.Context(), t.Name()).CombinedOutput()
				if t.Logf("%s", output); err != nil {
					t.Fatal(err)
				}
				return
			}
			var readings []float64
			model := Must(learn.New(kind, strings.Fields(test.settings+" batch=4 epochs=500 every=10 enough=0")...))
			Must(0, model.Fit(t.Context(), Data(1, 80, true), Data(2, 24, true), learn.In(t.TempDir()), learn.OnProgress(func(p learn.Progress) {
				if p.Stage == "training" && p.Total == total && (p.Done+1)%(total/10) == 0 {
					readings = append(readings, resident())
				}
			})))
			wantFlat(t, "10,000 steps", readings)

			readings = nil
			for done := test.perCall; done <= total; done += test.perCall {
				if Must(model.Predict(t.Context(), Data(uint64(done), test.perCall, true))); done%(total/10) == 0 {
					readings = append(readings, resident())
				}
			}
			wantFlat(t, "10,000 predictions", readings)
		})
	}
}
