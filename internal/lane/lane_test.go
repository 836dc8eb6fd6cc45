package lane

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
)

func TestJobsRunOnceAndSideBySide(t *testing.T) {
	var together sync.WaitGroup
	together.Add(3)
	calls, lanes := make([]int, 10), make([]int, 10)
	err := Each(t.Context(), 3, 10, func(ctx context.Context, job int) error {
		if job < 3 {
			together.Done()
			together.Wait()
		}
		calls[job]++
		lanes[job], _ = Of(ctx)
		return nil
	})
	if err != nil || slices.Min(calls) != 1 || slices.Max(calls) != 1 || !slices.Equal(slices.Sorted(slices.Values(lanes[:3])), []int{0, 1, 2}) {
		t.Errorf("calls %v on lanes %v: %v", calls, lanes, err)
	}
}

func TestOnlyAnExplicitOneUsesNoLane(t *testing.T) {
	for lanes, want := range []bool{true, false, true} {
		_ = Each(t.Context(), lanes, 1, func(ctx context.Context, _ int) error {
			if _, ok := Of(ctx); ok != want {
				t.Errorf("with %d lanes, in a lane: %v", lanes, ok)
			}
			return nil
		})
	}
}

func TestNestedJobsStayInTheirLane(t *testing.T) {
	_ = Each(t.Context(), 2, 2, func(outer context.Context, _ int) error {
		want, _ := Of(outer)
		return Each(outer, 2, 20, func(ctx context.Context, _ int) error {
			if got, _ := Of(ctx); got != want {
				t.Errorf("lane %d within lane %d", got, want)
			}
			return nil
		})
	})
}

func TestTheFirstErrorStopsTheRest(t *testing.T) {
	fault := errors.New("fault")
	err := Each(t.Context(), 2, 5, func(ctx context.Context, job int) error {
		switch job {
		case 0:
			<-ctx.Done()
			return ctx.Err()
		case 1:
			return fault
		}
		t.Errorf("job %d was started", job)
		return nil
	})
	if err != fault {
		t.Errorf("got %v", err)
	}
}
