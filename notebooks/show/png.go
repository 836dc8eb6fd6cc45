package show

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
)

// encode writes a PNG of at most 256 colours, which is about a third the size
// of a full-colour one. Notebooks are committed with their figures.
func encode(picture image.Image) ([]byte, error) {
	full := picture.(*image.RGBA)
	pixel := func(i int) uint32 {
		return uint32(full.Pix[4*i])<<16 | uint32(full.Pix[4*i+1])<<8 | uint32(full.Pix[4*i+2])
	}
	indexed := image.NewPaletted(full.Rect, nil)
	counts := map[uint32]int{}
	for i := range indexed.Pix {
		counts[pixel(i)]++
	}
	colors := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	// The commonest colours are kept, unless a kept one is close. What counts
	// as close widens until there is room for all.
	for near := 4; indexed.Palette == nil; near *= 2 {
		indexed.Palette = distinct(colors, near)
	}
	index := make(map[uint32]uint8, len(colors))
	for _, c := range colors {
		index[c] = uint8(indexed.Palette.Index(rgb(c)))
	}
	for i := range indexed.Pix {
		indexed.Pix[i] = index[pixel(i)]
	}
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, indexed)
	return out.Bytes(), err
}

// distinct keeps each colour that differs from all kept before by near in some
// channel. It returns nil if they are more than 256.
func distinct(colors []uint32, near int) (kept color.Palette) {
	gap := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	for _, hex := range colors {
		c := rgb(hex)
		if slices.ContainsFunc(kept, func(other color.Color) bool {
			k := other.(color.NRGBA)
			return max(gap(c.R, k.R), gap(c.G, k.G), gap(c.B, k.B)) < near
		}) {
			continue
		}
		if kept = append(kept, c); len(kept) > 256 {
			return nil
		}
	}
	return kept
}
