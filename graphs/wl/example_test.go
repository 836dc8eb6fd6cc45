package wl_test

import (
	"context"
	"fmt"

	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/graphs/wl"
)

// Refinement alone cannot tell two regular graphs apart. Individualising one node can.
func ExampleHash() {
	a, _ := synth.Circulant(11, 2)
	b, _ := synth.Circulant(11, 3)
	for depth := range 2 {
		hashA, _ := wl.Hash(context.Background(), a, depth, wl.Stable)
		hashB, _ := wl.Hash(context.Background(), b, depth, wl.Stable)
		fmt.Println("depth", depth, "distinguishes:", hashA != hashB)
	}
	// Output:
	// depth 0 distinguishes: false
	// depth 1 distinguishes: true
}
