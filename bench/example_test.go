package bench_test

import (
	"fmt"
	"log"

	"github.com/graphnb/graphnb/bench"
)

// The tables need no download and no training.
func ExampleRecorded() {
	results, err := bench.Recorded()
	if err != nil {
		log.Fatal(err)
	}
	tables, err := results.Tables("isomorphism")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tables[0].Title)
	for _, row := range tables[0].Rows {
		if row[0] == "GIN" || row[0] == "GIN + PF-GNN" {
			fmt.Printf("%s: %s\n", row[0], row[1])
		}
	}
	// Output:
	// Pairs of sr25 that an untrained network distinguishes, in percent
	// GIN: 0.0
	// GIN + PF-GNN: 100.0
}
