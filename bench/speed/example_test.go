package speed_test

import (
	"fmt"

	"github.com/graphnb/graphnb/bench/speed"
)

func ExampleCases() {
	fmt.Println(speed.Cases("paper", "gin/step"))
	// Output: [paper/step paper/forward gin/step] <nil>
}
