package pfgnn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/pfgnn"
)

// Message passing gives G(11, 2) and G(11, 3) the same embedding. One individualisation tells them apart.
func ExampleDistinguish() {
	a, _ := synth.Circulant(11, 2)
	b, _ := synth.Circulant(11, 3)
	data := &graphs.Dataset{Graphs: []*graphs.Graph{a, b}}

	config := pfgnn.IsomorphismConfig()
	config.Layers = 3
	for config.Depth = range 2 {
		model, err := pfgnn.Random(config, data)
		if err != nil {
			log.Fatal(err)
		}
		pairs, err := pfgnn.Distinguish(context.Background(), model, data, model.Test())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("depth %d: %s\n", config.Depth, pairs[0].Outcome)
	}
	// Output:
	// depth 0: alike
	// depth 1: distinguished
}

func ExampleParticlesFor() {
	fmt.Println(pfgnn.ParticlesFor(0.25, 0.05, 1, 16))
	// Output: 916 <nil>
}
