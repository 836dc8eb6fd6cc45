package swin

import (
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/graphnb/graphnb/internal/nn"
)

// blocks runs one stage on x [rows, side, side, channels]. Odd blocks shift their windows.
func (c Config) blocks(p nn.Params, stage int, x, embedding *Node) *Node {
	for i := range c.Depths[stage] {
		block := p.In("blocks.%d", i)
		x = modulate(block, x, embedding)
		x = Add(x, c.attend(block.In("attn"), nn.LayerNorm(block.In("norm1"), x), c.Heads<<stage, i%2 == 1))
		x = Add(x, nn.MLP(block.In("mlp"), nn.LayerNorm(block.In("norm2"), x), 4*nn.Channels(x), nn.Channels(x)))
	}
	return x
}

// modulate is how noise level and class reach x [rows, side, side, channels]: SiLU(shift + x·(1+scale)).
func modulate(p nn.Params, x, embedding *Node) *Node {
	var affine [2]*Node
	for i, part := range linearParts(p.In("affine"), nn.Channels(embedding), 2, nn.Channels(x)) {
		affine[i] = InsertAxes(nn.AddBias(nn.Apply(embedding, part.weight), part.bias), 1, 1)
	}
	scale, shift := affine[0], affine[1]
	return nn.SiLU(Add(shift, Mul(x, OnePlus(scale))))
}

type linear struct{ weight, bias *Node } // [in, out] and [out]

// linearParts splits a linear layer into count layers. Splitting its result instead would
// pad each part's gradient, and XLA does not vectorise a sum that it has fused with padding.
func linearParts(p nn.Params, in, count, out int) []linear {
	weights := Split(p.Get("weight", nn.FanIn(in, 1), in, count*out), 1, count)
	biases := Split(p.Get("bias", nn.Init{}, count*out), 0, count)
	parts := make([]linear, count)
	for i := range parts {
		parts[i] = linear{weights[i], biases[i]}
	}
	return parts
}

// attend is window attention on x [rows, side, side, channels]. The grid is
// padded to whole windows; one no larger than a window is a single, unshifted window.
func (c Config) attend(p nn.Params, x *Node, heads int, shifted bool) *Node {
	rows, side, channels := nn.Dims(x)[0], nn.Dims(x)[1], nn.Channels(x)
	window, shift := min(c.Window, side), 0
	if shifted && side > window {
		shift = window / 2
	}
	padded := roundUp(side, window)
	across, tokens := padded/window, window*window

	x = Reshape(fold(roll(padGrid(x, padded), shift), window), -1, tokens, channels)
	qkv := Reshape(nn.Linear(p.In("qkv"), x, 3*channels), -1, tokens, 3, heads, channels/heads)
	part := func(i int) *Node { // [rows·windows, heads, tokens, channels a head]
		return Transpose(Squeeze(SliceAxis(qkv, 2, AxisElem(i)), 2), 1, 2)
	}
	q, k, v := MulScalar(part(0), 1/math.Sqrt(float64(channels/heads))), part(1), part(2)

	// XLA is quickest with k transposed beforehand.
	scores := DotGeneral(q, []int{3}, []int{0, 1}, Transpose(k, 2, 3), []int{2}, []int{0, 1}) // [rows·windows, heads, tokens, tokens]
	scores = Add(scores, InsertAxes(c.positionBias(p, window, heads), 0))
	if shift > 0 || padded > side {
		apart := InsertAxes(separation(x, side, padded, window, shift), 0, 1) // [1, windows, 1, tokens, tokens]
		scores = Reshape(Add(Reshape(scores, rows, across*across, heads, tokens, tokens), apart), nn.Dims(scores)...)
	}
	y := DotGeneral(Softmax(scores), []int{3}, []int{0, 1}, v, []int{2}, []int{0, 1})
	y = nn.Linear(p.In("proj"), Reshape(Transpose(y, 1, 2), -1, tokens, channels), channels)

	y = unfold(Reshape(y, rows, across, across, tokens*channels), window)
	return cropGrid(roll(y, (padded-shift)%padded), side)
}

// positionBias looks up a learnt bias for the offset between each two tokens of a window: [heads, tokens, tokens].
// A window smaller than Config.Window uses the middle of the same table.
func (c Config) positionBias(p nn.Params, window, heads int) *Node {
	offsets := 2*c.Window - 1
	table := p.Get("relative_position_bias_table", nn.Init{Std: 0.02}, offsets, offsets, heads)
	choose := make([][]float64, 0, window*window) // for each (query, key) along one axis, the offset as a one-hot row
	for query := range window {
		for key := range window {
			row := make([]float64, offsets)
			row[query-key+c.Window-1] = 1
			choose = append(choose, row)
		}
	}
	lookUp := Transpose(ConstAs(table, choose), 0, 1)
	bias := nn.Apply(TransposeAllAxes(table, 2, 1, 0), lookUp) // [heads, column offset, row pair]
	bias = nn.Apply(Transpose(bias, 1, 2), lookUp)             // [heads, row pair, column pair]
	bias = Transpose(Reshape(bias, heads, window, window, window, window), 2, 3)
	return Reshape(bias, heads, window*window, window*window)
}

// separation is -100 between the tokens of a window that only the roll or the
// padding made neighbours, and 0 elsewhere: [windows, tokens, tokens].
func separation(like *Node, side, padded, window, shift int) *Node {
	line := make([]float64, padded) // along one axis of the rolled grid: 0 as it was, 1 wrapped around, 2 padding
	for i := range line {
		if source := (i + shift) % padded; source >= side {
			line[i] = 2
		} else if source < shift {
			line[i] = 1
		}
	}
	axis := ConstAs(like, line)
	region := Add(Reshape(MulScalar(axis, 3), 1, padded, 1, 1), Reshape(axis, 1, 1, padded, 1))
	region = Reshape(fold(region, window), -1, window*window)
	return MulScalar(MinScalar(Abs(Sub(InsertAxes(region, -1), InsertAxes(region, 1))), 1), -100)
}
