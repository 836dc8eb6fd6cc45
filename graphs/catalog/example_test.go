package catalog_test

import (
	"context"
	"fmt"
	"log"

	"github.com/graphnb/graphnb/graphs/catalog"
)

func ExampleLoad() {
	data, err := catalog.Load(context.Background(), "CSL")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(data.Graphs), "graphs,", len(data.Splits), "folds, classes", data.Classes())
	// Output: 150 graphs, 5 folds, classes [2 3 4 5 6 9 11 12 13 16]
}
