package backend

import (
	"fmt"
	"math/rand/v2"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/graphnb/graphnb/internal/rng"
)

func randomTensor(r *rand.Rand, dims []int) *Tensor {
	size := 1
	for _, d := range dims {
		size *= d
	}
	values := make([]float32, size)
	for i := range values {
		values[i] = float32(r.NormFloat64())
	}
	return Floats(values, dims...)
}

// The expected values come from GoMLX's own rule, on random layouts of batch, contracted and free axes.
func TestDotGradientMatchesTheStockRule(t *testing.T) {
	b, err := New("go")
	if err != nil {
		t.Fatal(err)
	}
	for trial := range 200 {
		r := rng.New(uint64(trial), "test")
		batch, contracted := r.IntN(3), 1+r.IntN(2)
		common := make([]int, batch+contracted)
		for i := range common {
			common[i] = 2 + r.IntN(2)
		}
		var axes, dims [2][]int
		for side := range 2 {
			axes[side] = r.Perm(len(common) + r.IntN(3))
			dims[side] = make([]int, len(axes[side]))
			for i, axis := range axes[side] {
				if dims[side][axis] = 2 + r.IntN(2); i < len(common) {
					dims[side][axis] = common[i]
				}
			}
		}
		out, err := b.Run(t.Context(), Program{Key: fmt.Sprint(trial), Build: func(in []*Node) []*Node {
			product := DotGeneral(in[0], axes[0][batch:len(common)], axes[0][:batch], in[1], axes[1][batch:len(common)], axes[1][:batch])
			incoming := []*Node{Sin(product)}
			return append(dotGradient(product, incoming, shapes.Shape{}), stockDotGradient(product, incoming, shapes.Shape{})...)
		}}, randomTensor(r, dims[0]), randomTensor(r, dims[1]))
		if err != nil {
			t.Fatalf("axes %v, dims %v: %v", axes, dims, err)
		}
		if !out[0].InDelta(out[2], 1e-4) || !out[1].InDelta(out[3], 1e-4) {
			t.Errorf("the gradients differ for axes %v, dims %v", axes, dims)
		}
	}
}

func TestTheMendedRuleIsInUse(t *testing.T) {
	b, _ := New("go")
	products := 0
	_, err := b.Run(t.Context(), Program{Build: func(in []*Node) []*Node {
		gradients := Gradient(ReduceAllSum(Square(DotProduct(in[0], in[1]))), in...)
		for _, node := range in[0].Graph().Nodes() {
			if node.Type() == NodeTypeDotGeneral {
				products++
			}
		}
		return gradients
	}}, Floats(make([]float32, 6), 2, 3), Floats(make([]float32, 12), 3, 4))
	if err != nil || products != 3 {
		t.Errorf("%d matrix products, want 3; %v", products, err)
	}
}
