package show

import (
	"fmt"
	"image/color"
	"math"
)

var (
	ink   = rgb(0x222222)
	muted = rgb(0x777777)
	faint = rgb(0xe4e4e4)
	paper = rgb(0xffffff) // figures are opaque, so that one picture reads in light and dark themes

	// palette is Okabe and Ito's, which readers with any common colour blindness can tell apart.
	palette = []color.NRGBA{rgb(0x0072b2), rgb(0xe69f00), rgb(0x009e73), rgb(0xd55e00), rgb(0xcc79a7), rgb(0x56b4e9), rgb(0x555555), rgb(0xf0e442)}

	negative, positive, darkest = rgb(0x0b5ea8), rgb(0xc2360b), rgb(0x08386b)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// colorOf returns the colour of series or category i. Past the palette's end come lighter tints of it.
func colorOf(i int) color.NRGBA {
	round := float64(i / len(palette))
	return mix(palette[i%len(palette)], paper, round/(round+1))
}

func mix(a, b color.NRGBA, t float64) color.NRGBA {
	blend := func(x, y uint8) uint8 { return uint8(math.Round(float64(x) + t*(float64(y)-float64(x)))) }
	return color.NRGBA{blend(a.R, b.R), blend(a.G, b.G), blend(a.B, b.B), 255}
}

func translucent(c color.NRGBA) color.NRGBA {
	c.A = 80
	return c
}

// span is an interval of numbers.
type span struct{ low, high float64 }

var emptySpan = span{math.Inf(1), math.Inf(-1)}

// include widens s to hold the finite values.
func (s *span) include(values ...float64) {
	for _, v := range values {
		if finite(v) {
			s.low, s.high = min(s.low, v), max(s.high, v)
		}
	}
}

func (s span) check() error {
	if !(s.low < s.high) || !finite(s.high-s.low) {
		return fmt.Errorf("cannot draw the range from %v to %v", s.low, s.high)
	}
	return nil
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// scale maps numbers to colours. If its span holds negative numbers, it diverges from zero.
type scale struct {
	span
	zero color.NRGBA
}

// newScale fits a scale to the values, unless the user gave limits.
func newScale(values span, diverging bool, limits *span, zero color.NRGBA) (scale, error) {
	if limits != nil {
		return scale{*limits, zero}, limits.check()
	}
	largest := max(0, values.high, -values.low)
	if largest == 0 {
		largest = 1
	}
	if diverging {
		return scale{span{-largest, largest}, zero}, nil
	}
	return scale{span{0, largest}, zero}, nil
}

// strength says how far v is from the scale's palest colour, from 0 to 1.
func (s scale) strength(v float64) float64 {
	v = min(max(v, s.low), s.high)
	if s.low < 0 {
		return math.Abs(v) / max(-s.low, s.high)
	}
	return (v - s.low) / (s.high - s.low)
}

func (s scale) color(v float64) color.NRGBA {
	const levels = 32 // more cannot be seen, and would swell the PNG
	if math.IsNaN(v) {
		return muted
	}
	end := darkest
	if s.low < 0 {
		if end = positive; min(v, s.high) < 0 {
			end = negative
		}
	}
	return mix(s.zero, end, math.Round(levels*s.strength(v))/levels)
}
