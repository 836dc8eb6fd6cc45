package learn

import (
	"fmt"
	"slices"
	"testing"
)

func TestRelayReportsFoldAfterFold(t *testing.T) {
	var got []string
	r := newRelay(Resolve(
		OnProgress(func(p Progress) { got = append(got, fmt.Sprint(p.Fold, "/", p.Folds, " ", p.Stage, p.Done)) }),
		OnWarning(func(message string) { got = append(got, message) }),
	), 3)
	report := func(fold int, stage string, done int) {
		Resolve(r.option(fold)).Progress(Progress{Stage: stage, Done: done})
	}
	report(1, "a", 1)
	report(0, "a", 1)
	report(1, "a", 2)
	report(1, "b", 1)
	r.finish(1)
	report(2, "a", 1)
	Resolve(r.option(2)).Warn("odd")
	Resolve(r.option(0)).Warn("odd")
	report(0, "a", 2)
	r.finish(0)
	report(2, "a", 2)
	r.finish(2)
	if want := []string{"1/3 a1", "odd", "1/3 a2", "2/3 a2", "2/3 b1", "3/3 a1", "3/3 a2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
