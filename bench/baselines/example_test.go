package baselines_test

import (
	"context"
	"fmt"
	"log"

	"github.com/graphnb/graphnb/bench/baselines"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/pfgnn"
)

// Message passing cannot tell two circulant graphs apart, and a product of matrices can.
func ExampleRandom() {
	two, _ := synth.Circulant(11, 2)
	three, _ := synth.Circulant(11, 3)
	data := &graphs.Dataset{Graphs: []*graphs.Graph{two, three}}
	for _, name := range []string{"gcn", "ppgn"} {
		model, err := baselines.Random(name, data, []string{"width=8", "layers=2"})
		if err != nil {
			log.Fatal(err)
		}
		pairs, err := pfgnn.Distinguish(context.Background(), model, data, baselines.Test(name))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(name, pairs[0].Outcome)
	}
	// Output:
	// gcn alike
	// ppgn distinguished
}
