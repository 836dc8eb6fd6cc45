package synth

import (
	"strconv"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/rng"
)

// KRegular returns 1,000 random regular graphs of 20 nodes, labelled with their
// degrees, "4" and "6" in turn. It has one stratified 80/10/10 split.
func KRegular(seed uint64) *graphs.Dataset {
	const count, nodes = 1000, 20
	data := &graphs.Dataset{Name: "k-regular"}
	for i := range count {
		degree := 4 + 2*(i%2)
		g := regular(rng.New(seed, "k-regular", uint64(i)), nodes, degree)
		g.Name, g.Label = strconv.Itoa(i+1), strconv.Itoa(degree)
		data.Graphs = append(data.Graphs, g)
	}
	data.Splits = []graphs.Split{splitPairs(count / 2)}
	return data
}

// splitPairs splits independent pairs of graphs, one of each class, 80/10/10.
func splitPairs(pairs int) graphs.Split {
	var s graphs.Split
	held := pairs / 10
	for i := range 2 * pairs {
		switch pair := i / 2; {
		case pair < pairs-2*held:
			s.Train = append(s.Train, i)
		case pair < pairs-held:
			s.Valid = append(s.Valid, i)
		default:
			s.Test = append(s.Test, i)
		}
	}
	return s
}
