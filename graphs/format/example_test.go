package format_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/format"
)

func ExampleRead() {
	data, err := format.Read("testdata/SHAPES")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Name, data.Classes(), data.Notes)
	if err := format.WriteGraph6(os.Stdout, data.Graphs); err != nil {
		log.Fatal(err)
	}
	// Output:
	// SHAPES [line ring] [Dropped 1 self loop.]
	// Bw
	// A_
}

func ExampleWrite() {
	data := &graphs.Dataset{NodeColumns: graphs.Columns{Labels: []string{"element"}}}
	data.Graphs = append(data.Graphs, &graphs.Graph{
		Name: "water", Label: "polar", Nodes: 3,
		Edges:        []graphs.Edge{{U: 0, V: 1}, {U: 0, V: 2}},
		NodeFeatures: graphs.Features{Labels: [][]string{{"O", "H", "H"}}},
	})
	folder, err := os.MkdirTemp("", "molecules")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	if err := format.Write(folder, data); err != nil {
		log.Fatal(err)
	}
	nodes, _ := os.ReadFile(filepath.Join(folder, "nodes.csv"))
	fmt.Printf("%s", nodes)
	// Output:
	// graph,node,element
	// water,0,O
	// water,1,H
	// water,2,H
}
