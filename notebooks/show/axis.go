package show

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// axis is the extent of the data in one direction, and how to mark it.
type axis struct {
	span
	log     bool
	whole   bool        // only whole numbers have a meaning
	grounds bool        // bars stand on its low end, unless they point down
	ticks   []plot.Tick // if not nil, these and no others
}

// apply sets a's range a little wider than the data, and its ticks.
func (x axis) apply(a *plot.Axis) error {
	low, high := x.low, x.high
	if x.log {
		if low <= 0 {
			return fmt.Errorf("a logarithmic scale cannot show %v", low)
		}
		a.Scale, low, high = plot.LogScale{}, math.Log10(low), math.Log10(high)
	}
	pad := 0.04 * (high - low)
	if size := max(math.Abs(low), math.Abs(high)); pad <= 1e-12*size {
		if pad = 0.1 * size; size == 0 || x.whole && !x.log {
			pad = 1
		}
	}
	if !x.grounds || low < 0 {
		low -= pad
	}
	if high += pad; x.log {
		low, high = math.Pow(10, low), math.Pow(10, high)
	}
	shown := span{low, high}
	if err := shown.check(); err != nil {
		return err
	}
	ticks := x.ticks
	if ticks == nil && x.log {
		ticks = logTicks(shown)
	}
	if ticks == nil {
		ticks = roundTicks(shown, x.whole)
	}
	a.Min, a.Max, a.Tick.Marker = low, high, plot.ConstantTicks(ticks)
	return nil
}

// roundTicks returns three to nine ticks, 1, 2 or 5 times a power of ten apart.
// gonum/plot's own often labels only two or three, and halves of epochs.
func roundTicks(s span, whole bool) (ticks []plot.Tick) {
	step := roundUp((s.high - s.low) / 8)
	if whole {
		step = max(step, 1)
	}
	first := math.Ceil(s.low / step)
	for i := range 9 {
		if v := (first + float64(i)) * step; v <= s.high {
			ticks = append(ticks, tick(v))
		}
	}
	return ticks
}

// roundUp returns the least number not below v that is 1, 2 or 5 times a power of ten.
func roundUp(v float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(v)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= v {
			return factor * power
		}
	}
	return 10 * power
}

// logTicks returns nil if s is too narrow for a logarithmic scale's usual ticks.
func logTicks(s span) (ticks []plot.Tick) {
	first, last := int(math.Floor(math.Log10(s.low))), int(math.Log10(s.high))
	factors := []float64{1}
	if s.high < 1000*s.low {
		factors = []float64{1, 2, 5}
	}
	for exponent := first; exponent <= last; exponent += 1 + (last-first)/8 {
		for _, factor := range factors {
			if v := factor * math.Pow10(exponent); s.low <= v && v <= s.high {
				ticks = append(ticks, tick(v))
			}
		}
	}
	if len(ticks) < 2 {
		return nil
	}
	return ticks
}

func tick(v float64) plot.Tick {
	return plot.Tick{Value: v, Label: strconv.FormatFloat(v, 'g', 10, 64)}
}
