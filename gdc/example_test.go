package gdc_test

import (
	"context"
	"fmt"
	"log"

	"github.com/graphnb/graphnb/gdc"
	"github.com/graphnb/graphnb/graphs"
)

// Paths and cliques of five to eight nodes, told apart by a network far smaller than the default.
func Example() {
	data := &graphs.Dataset{}
	for i := range 80 {
		g := &graphs.Graph{Nodes: 5 + i/2%4, Label: []string{"path", "clique"}[i%2]}
		for v := range g.Nodes {
			for u := range v {
				if g.Label == "clique" || u == v-1 {
					g.Edges = append(g.Edges, graphs.Edge{U: u, V: v})
				}
			}
		}
		data.Graphs = append(data.Graphs, g)
	}
	train, valid, err := data.HoldOut(0.1, 0)
	if err != nil {
		log.Fatal(err)
	}
	config, err := gdc.DefaultConfig().Set("width=12", "depths=0", "buckets=8", "epochs=20")
	if err != nil {
		log.Fatal(err)
	}
	model := gdc.New(config)
	if err := model.Fit(context.Background(), train, valid); err != nil {
		log.Fatal(err)
	}
	star := &graphs.Graph{Name: "star", Nodes: 6, Edges: []graphs.Edge{{U: 0, V: 1}, {U: 0, V: 2}, {U: 0, V: 3}, {U: 0, V: 4}, {U: 0, V: 5}}}
	predictions, err := model.Predict(context.Background(), &graphs.Dataset{Graphs: []*graphs.Graph{star}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the", predictions[0].Graph, "is more like a", predictions[0].Label)
	// Output: the star is more like a path
}

// This model was trained with preset=equivariant and objective=sum. The graphs of its third class are almost complete, and their edges have labels.
func ExampleModel_Sample() {
	model, err := gdc.Load("testdata/v2-equivariant.model")
	if err != nil {
		log.Fatal(err)
	}
	samples, err := model.Sample(context.Background(), model.Classes()[2], 3)
	if err != nil {
		log.Fatal(err)
	}
	for _, g := range samples.Graphs {
		fmt.Println(g.Name, "has more edges than nodes:", len(g.Edges) > g.Nodes)
	}
	fmt.Println("edge labels:", samples.EdgeColumns.Labels)
	// Output:
	// sample 1 has more edges than nodes: true
	// sample 2 has more edges than nodes: true
	// sample 3 has more edges than nodes: true
	// edge labels: [bond]
}
