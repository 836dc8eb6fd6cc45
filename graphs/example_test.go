package graphs_test

import (
	"fmt"
	"log"

	"github.com/graphnb/graphnb/graphs"
)

func Example() {
	data := &graphs.Dataset{Name: "shapes"}
	for range 50 {
		data.Graphs = append(data.Graphs,
			&graphs.Graph{Nodes: 3, Edges: []graphs.Edge{{U: 0, V: 1}, {U: 1, V: 2}}, Label: "path"},
			&graphs.Graph{Nodes: 3, Edges: []graphs.Edge{{U: 0, V: 1}, {U: 1, V: 2}, {U: 2, V: 0}}, Label: "ring"})
	}
	if err := data.Check(); err != nil {
		log.Fatal(err)
	}
	folds, err := data.Folds()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(folds), "folds; the first tests on", folds[0].Test.ClassCounts())
	// Output: 10 folds; the first tests on map[path:5 ring:5]
}
