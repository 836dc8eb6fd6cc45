package synth_test

import (
	"fmt"

	"github.com/graphnb/graphnb/graphs/synth"
)

func ExampleKRegular() {
	data := synth.KRegular(0)
	fmt.Println(data.ClassCounts(), data.Graphs[0].Degrees()[:5])
	// Output: map[4:500 6:500] [4 4 4 4 4]
}
