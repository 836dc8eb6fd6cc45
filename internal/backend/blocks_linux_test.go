package backend

import (
	"errors"
	"fmt"
	"syscall"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"golang.org/x/sys/unix"
)

func TestLargeBlocksAreNotFaultedInAgain(t *testing.T) {
	b, err := Open(t.Context(), func(string) {})
	if err != nil || b.Name() != "xla:cpu" {
		t.Skipf("needs XLA on the CPU: %v", err)
	}
	if unix.Prctl(unix.PR_SET_THP_DISABLE, 1, 0, 0, 0) == nil { // huge pages would hide the faults
		defer unix.Prctl(unix.PR_SET_THP_DISABLE, 0, 0, 0, 0)
	}
	x := Floats([]float32{1}, 1)
	// faults takes a step with each number of megabytes. A megabyte is 256 small pages.
	faults := func(megabytes []int) int64 {
		var usage syscall.Rusage
		for _, size := range megabytes {
			out, err := b.Run(t.Context(), Program{Key: fmt.Sprint("large", size), Build: func(in []*Node) []*Node { return []*Node{BroadcastToDims(in[0], size<<18)} }}, x)
			if err := errors.Join(err, syscall.Getrusage(syscall.RUSAGE_SELF, &usage)); err != nil {
				t.Fatal(err)
			}
			Free(out...)
		}
		return usage.Minflt
	}
	for _, megabytes := range [][]int{{128, 128}, {128, 80, 24, 128}} {
		before := faults(megabytes)
		if added := faults(megabytes) - before; added > 4000 {
			t.Errorf("repeating steps of %v MB had %d page faults", megabytes, added)
		}
	}
}
