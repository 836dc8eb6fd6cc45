package pfgnn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/learn"
	"github.com/graphnb/graphnb/pfgnn"
)

// A very small PF-GNN learns whether a regular graph has degree 4 or 6.
func Example() {
	ctx := context.Background()
	folds, err := synth.KRegular(0).Folds()
	if err != nil {
		log.Fatal(err)
	}
	config, err := pfgnn.DefaultConfig().Set("width=8", "layers=1", "epochs=4")
	if err != nil {
		log.Fatal(err)
	}
	model := pfgnn.New(config)
	if err := model.Fit(ctx, folds[0].Train, folds[0].Valid); err != nil {
		log.Fatal(err)
	}
	predictions, err := model.Predict(ctx, folds[0].Test)
	if err != nil {
		log.Fatal(err)
	}
	scores, err := learn.Evaluate(folds[0].Test, model.Classes(), predictions)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("test accuracy:", scores.Accuracy)
	// Output: test accuracy: 1
}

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
