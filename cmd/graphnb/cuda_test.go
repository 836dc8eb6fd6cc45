package main

import (
	"encoding/csv"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gomlx/go-xla/pkg/installer"

	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/learn"
)

func TestCUDAAgreesWithTheCPU(t *testing.T) {
	if !installer.HasNvidiaGPU() {
		t.Skip("needs an NVIDIA GPU, and this machine has none")
	}
	cuda := "xla:cuda"
	if own := os.Getenv("GOMLX_BACKEND"); strings.Contains(own, "cuda") {
		cuda = own
	}
	holdAgainstTheCPU(t, cuda)
}

// This keeps the comparison itself working where there is no GPU.
func TestPureGoAgreesWithTheCPU(t *testing.T) { holdAgainstTheCPU(t, "go") }

// holdAgainstTheCPU compares a back end with xla:cpu. Every draw comes from the seed and none from the
// device, so they differ by rounding alone. A process has one back end, and so each step is a command.
func holdAgainstTheCPU(t *testing.T, other string) {
	if testing.Short() {
		t.Skip("compiles networks on two back ends")
	}
	if err := backend.Install(t.Context(), t.Output()); err != nil {
		t.Fatal(err)
	}
	const cpu = "xla:cpu"
	binary := buildCommand(t)
	train, test := writeTU(t, modeltest.Data(1, 60, false)), writeTU(t, modeltest.Data(3, 9, false))
	for _, model := range []struct {
		name, settings string
		inferences     []string
	}{
		{"gdc", "width=12 heads=1 depths=1 embedding=16 buckets=8 objective=sum calibrate=false orders=4 settle=0 ode_steps=2", []string{"approx", "exact"}},
		{"pfgnn", "width=8 layers=1 depth=1 particles=2 draws=2 shapes=1", []string{"approx"}},
	} {
		t.Run(model.name, func(t *testing.T) {
			on := func(backend string, args ...string) string {
				cmd := exec.CommandContext(t.Context(), binary, args...)
				cmd.Env = append(os.Environ(), "GOMLX_BACKEND="+backend) // a named back end is never replaced
				return stdoutOf(t, cmd)
			}
			fit := func(backend string) (file string) {
				file = filepath.Join(t.TempDir(), "trained.model")
				args := []string{"train", train, "--model", model.name, "--out", file}
				for setting := range strings.FieldsSeq(model.settings + " epochs=4 every=1 learning_rate=0.01 enough=0") {
					args = append(args, "--set", setting)
				}
				on(backend, args...)
				return file
			}
			// Losses after the first step also hold the gradients and the optimiser to account.
			file := fit(cpu)
			wantClose(t, "losses", losses(t, fit(other)), losses(t, file))
			for _, inference := range model.inferences {
				args := []string{"predict", file, test, "--inference", inference}
				wantClose(t, inference+" probabilities", probabilities(t, on(other, args...)), probabilities(t, on(cpu, args...)))
			}
		})
	}
}

// losses returns the training and validation loss of each epoch of a saved model.
func losses(t *testing.T, file string) (values []float64) {
	model, err := learn.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, point := range model.Curve() {
		values = append(values, point.TrainLoss, point.ValidLoss)
	}
	return values
}

// probabilities returns all the numbers that predict printed.
func probabilities(t *testing.T, printed string) (values []float64) {
	rows, err := csv.NewReader(strings.NewReader(printed)).ReadAll()
	if err != nil || len(rows) == 0 {
		t.Fatalf("%q: %v", printed, err)
	}
	for _, row := range rows[1:] {
		for _, cell := range row[2:] {
			value, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				t.Fatal(err)
			}
			values = append(values, value)
		}
	}
	return values
}

func wantClose(t *testing.T, what string, got, want []float64) {
	t.Helper()
	const tolerance = 1e-3 // absolute below 1, and relative above
	if len(got) != len(want) {
		t.Fatalf("%s: got %v, and the CPU %v", what, got, want)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(want))); len(distinct) < 4 {
		t.Fatalf("%s: the CPU's are only %v, which a wrong computation could also give", what, distinct)
	}
	worst := 0.0
	for i := range want {
		worst = max(worst, math.Abs(got[i]-want[i])/max(1, math.Abs(want[i])))
	}
	t.Logf("%s differ by %.1e", what, worst)
	if math.IsNaN(worst) || worst > tolerance {
		t.Errorf("%s: got %v, and the CPU %v", what, got, want)
	}
}
