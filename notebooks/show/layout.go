package show

import (
	"math"
	"math/cmplx"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/rng"
)

// largestLayout is the most nodes that get a force layout, whose cost is quadratic.
const largestLayout = 1500

// A layout gives each node a point x + iy, with both parts between -1 and 1.
type layout []complex128

func circleLayout(nodes int) layout {
	points := make(layout, nodes)
	for v := range points {
		points[v] = cmplx.Rect(1, math.Pi/2-2*math.Pi*float64(v)/float64(nodes))
	}
	return points
}

// forceLayout joins every two nodes by a spring as long as their distance in
// the graph, and relaxes the springs one at a time, ever more gently (Zheng,
// Pawar and Goodman, "Graph drawing by stochastic gradient descent").
// gonum's layouts leave cycles tangled or need a connected graph.
func forceLayout(g *graphs.Graph) layout {
	const rounds = 40
	if g.Nodes > largestLayout {
		return circleLayout(g.Nodes)
	}
	springs, longest := springsOf(g)
	random := rng.New(0, "layout")
	points := make(layout, g.Nodes)
	for v := range points {
		points[v] = complex(random.Float64(), random.Float64())
	}
	first, last := longest*longest, 0.02
	for round := range rounds {
		rate := first * math.Pow(last/first, float64(round)/(rounds-1))
		random.Shuffle(len(springs), func(i, j int) { springs[i], springs[j] = springs[j], springs[i] })
		for _, s := range springs {
			between := points[s.u] - points[s.v]
			distance := max(math.Sqrt(real(between)*real(between)+imag(between)*imag(between)), 1e-9)
			move := between * complex(min(rate/(s.length*s.length), 1)*(distance-s.length)/(2*distance), 0)
			points[s.u] -= move
			points[s.v] += move
		}
	}
	points.fit()
	return points
}

type spring struct {
	u, v   int32
	length float64
}

// springsOf measures all distances by breadth-first search. Nodes that no path
// joins are held a little further apart than most that one does.
func springsOf(g *graphs.Graph) (springs []spring, longest float64) {
	neighbours, hops := g.Neighbours(), make([]int, g.Nodes)
	longest = 1
	for u := range g.Nodes {
		clear(hops)
		for queue := []int{u}; len(queue) > 0; queue = queue[1:] {
			for _, v := range neighbours[queue[0]] {
				if v != u && hops[v] == 0 {
					hops[v], queue = hops[queue[0]]+1, append(queue, v)
				}
			}
		}
		for v := range u {
			springs = append(springs, spring{int32(u), int32(v), float64(hops[v])})
			longest = max(longest, float64(hops[v]))
		}
	}
	apart := 0.7*longest + 1.3
	for i := range springs {
		if springs[i].length == 0 {
			springs[i].length = apart
		}
	}
	return springs, max(longest, apart)
}

// fit centres the points and scales them, alike in both directions, to fill the square.
func (points layout) fit() {
	x, y := emptySpan, emptySpan
	for _, p := range points {
		x.include(real(p))
		y.include(imag(p))
	}
	centre, radius := complex(x.low+x.high, y.low+y.high)/2, max(x.high-x.low, y.high-y.low, 1e-9)/2
	for v := range points {
		points[v] = (points[v] - centre) / complex(radius, 0)
	}
}
