package show_test

import (
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
	"github.com/graphnb/graphnb/notebooks/show"
)

// In a notebook the table is HTML. Here it is text.
func Example() {
	show.Table([]string{"fraction", "value"}, [][]any{{"a third", 1.0 / 3}, {"a half", 0.5}}, show.Title("Fractions"))
	// Output:
	// Fractions
	// fraction  value
	// a third   0.3333
	// a half    0.5
}

var shapes = &graphs.Dataset{Name: "Shapes", Graphs: []*graphs.Graph{
	{Name: "path", Label: "tree", Nodes: 4, Edges: []graphs.Edge{{U: 0, V: 1}, {U: 1, V: 2}, {U: 2, V: 3}}},
	{Name: "triangle", Label: "cycle", Nodes: 3, Edges: []graphs.Edge{{U: 0, V: 1}, {U: 1, V: 2}, {U: 0, V: 2}}},
}}

func ExampleDataset() {
	show.Dataset(shapes)
	// Output:
	// Shapes
	// Graphs            2
	// Nodes             3 to 4, mean 3.5
	// Edges             3 in each graph
	// Task              classification
	// Classes (graphs)  cycle (1), tree (1)
}

func ExamplePredictions() {
	show.Predictions(shapes, []learn.Prediction{
		{Label: "tree", Probabilities: []float64{0.1, 0.9}},
		{Label: "tree", Probabilities: []float64{0.4, 0.6}},
	}, []string{"cycle", "tree"})
	// Output:
	// 1 of 2 correct (50.0%)
	// graph     prediction  truth     p(cycle)  p(tree)
	// path      tree        tree   ✓  0.100     0.900
	// triangle  tree        cycle  ✗  0.400     0.600
}
