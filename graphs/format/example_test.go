package format_test

import (
	"fmt"
	"log"
	"os"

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
