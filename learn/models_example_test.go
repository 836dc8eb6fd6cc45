package learn_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/learn"
	_ "github.com/graphnb/graphnb/learn/forest" // lets New and Load find the forest
)

// Load opens a model of any kind, as long as the program imports that kind's package.
func ExampleLoad() {
	model, err := learn.Load("forest/testdata/v2.model")
	if err != nil {
		log.Fatal(err)
	}
	inputs := model.(learn.Describer).Inputs().NodeColumns
	fmt.Println("it has", len(model.Classes()), "classes, and reads the nodes'", inputs.Labels, "and", inputs.Attributes)
	// Output: it has 3 classes, and reads the nodes' [colour] and [mass]
}

// Half of these graphs hide a clique of five nodes. The node that matters most to the forest lies in that clique.
func ExampleExplain() {
	ctx := context.Background()
	data, cliques, err := synth.PlantedMotif(0, 200, 5)
	if err != nil {
		log.Fatal(err)
	}
	folds, err := data.Folds()
	if err != nil {
		log.Fatal(err)
	}
	model, err := learn.New("forest")
	if err != nil {
		log.Fatal(err)
	}
	if err := model.Fit(ctx, folds[0].Train, folds[0].Valid); err != nil {
		log.Fatal(err)
	}

	test := data.Splits[0].Test
	i := test[slices.IndexFunc(test, func(i int) bool { return cliques[i] != nil })]
	scores, err := learn.Explain(ctx, model, data.Subset([]int{i}))
	if err != nil {
		log.Fatal(err)
	}
	top, inClique := slices.Index(scores[0], slices.Max(scores[0])), false
	for _, edge := range cliques[i] {
		inClique = inClique || edge.U == top || edge.V == top
	}
	fmt.Println("the top node is in the clique:", inClique)
	// Output: the top node is in the clique: true
}
