package train

import (
	"math"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/learn"
)

// improvingUntil returns a curve of so many validations, whose best is at a position.
func improvingUntil(best, length int) (curve []learn.Point) {
	for i := range length {
		curve = append(curve, learn.Point{Epoch: i + 1, ValidLoss: 1 + math.Abs(float64(i-best))})
	}
	return curve
}

func TestAnOpenRunWaitsLongerTheLongerItHasImproved(t *testing.T) {
	s := newSchedule(learn.Training{MaxSteps: 10_000, LearningRate: 1, Warmup: 0.1}, 20)
	if s.epochs != 500 || s.Every != 3 || s.learningRate(49) != 0.5 || s.learningRate(9999) != 1 {
		t.Errorf("%+v, with the rates %v and %v", s, s.learningRate(49), s.learningRate(9999))
	}
	for best, stopsAt := range map[int]int{0: 11, 8: 19, 60: 91} {
		if s.hasConverged(improvingUntil(best, stopsAt-1)) || !s.hasConverged(improvingUntil(best, stopsAt)) {
			t.Errorf("with the best at %d, it does not stop at validation %d", best, stopsAt)
		}
	}
	if fixed := newSchedule(learn.Training{Steps: 400, MaxSteps: 10_000}, 20); fixed.epochs != 20 || fixed.hasConverged(improvingUntil(0, 19)) {
		t.Errorf("steps must still give a run of fixed length: %+v", fixed)
	}
}

// A network that cannot beat chance lowers its loss in the last digits for ever.
func TestGainsWithinRoundingDoNotProlongAnOpenRun(t *testing.T) {
	s := newSchedule(learn.Training{MaxSteps: 10_000}, 50)
	for _, test := range []struct {
		gain      float64
		monitored bool
		stops     bool
	}{{1e-9, false, true}, {1e-5, false, false}, {1e-9, true, false}} {
		var curve []learn.Point
		for epoch := range 11 {
			curve = append(curve, learn.Point{Epoch: epoch + 1, ValidLoss: math.Ln10 - test.gain*float64(epoch), Kept: test.monitored && epoch == 10})
		}
		if got := s.hasConverged(curve); got != test.stops {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestOnlyARunThatStillGainsWasCutShort(t *testing.T) {
	s := newSchedule(learn.Training{MaxSteps: 1500}, 50)
	for gain, want := range map[float64]bool{1e-3: true, 1e-6: false} {
		var curve []learn.Point
		for epoch := range 30 {
			curve = append(curve, learn.Point{Epoch: epoch + 1, ValidLoss: 0.7 - gain*float64(epoch)})
		}
		if got := s.wasCutShort(curve); got != want {
			t.Errorf("a gain of %v an epoch: got %v", gain, got)
		}
	}
}

func TestARunSaysWhyItEnded(t *testing.T) {
	for want, c := range map[string]learn.Training{
		"all of its 3 epochs": {Epochs: 3}, "max_steps=9": {MaxSteps: 9}, "stopped improving": {Epochs: 9, Patience: 1}, "enough=2.5": {Epochs: 9, Enough: 2.5},
	} {
		if got := newSchedule(c, 1).ending([]learn.Point{{ValidLoss: 1}, {ValidLoss: 2}}); !strings.Contains(got, want) {
			t.Errorf("%+v: %q", c, got)
		}
	}
}
