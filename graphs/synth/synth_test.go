package synth_test

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/format"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/graphs/wl"
	"github.com/graphnb/graphnb/internal/rng"
	"github.com/graphnb/graphnb/internal/testenv"
)

func wantRegular(t *testing.T, g *graphs.Graph, nodes, degree int) {
	t.Helper()
	if err := (&graphs.Dataset{Graphs: []*graphs.Graph{g}}).Check(); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(g.Degrees(), slices.Repeat([]int{degree}, nodes)) {
		t.Fatalf("degrees %v, want %d times %d", g.Degrees(), nodes, degree)
	}
}

// wantFolds checks how many graphs of each class each part of each fold has.
func wantFolds(t *testing.T, data *graphs.Dataset, count, train, valid, test int) {
	t.Helper()
	folds, err := data.Folds()
	if err != nil || len(folds) != count {
		t.Fatalf("%d folds, %v", len(folds), err)
	}
	for _, f := range folds {
		for _, class := range data.Classes() {
			got := [3]int{f.Train.ClassCounts()[class], f.Valid.ClassCounts()[class], f.Test.ClassCounts()[class]}
			if got != [3]int{train, valid, test} {
				t.Errorf("class %s is split %v", class, got)
			}
		}
	}
}

func TestRegularForEveryPossibleDegree(t *testing.T) {
	random := rng.New(0, "test")
	for nodes := range 18 {
		for degree := -1; degree <= nodes; degree++ {
			g, err := synth.Regular(random, nodes, degree)
			if possible := degree >= 0 && degree < nodes && nodes*degree%2 == 0; possible != (err == nil) {
				t.Fatalf("%d nodes of degree %d: %v", nodes, degree, err)
			} else if possible {
				wantRegular(t, g, nodes, degree)
			}
		}
	}
}

// Of the 70 labelled 2-regular graphs on 6 nodes, 5!/2 = 60 are hexagons and C(6,3)/2 = 10 two triangles.
func TestRegularReachesEveryGraph(t *testing.T) {
	random, seen := rng.New(0, "test"), map[[6]graphs.Edge]int{}
	for range 7000 {
		g, _ := synth.Regular(random, 6, 2)
		seen[[6]graphs.Edge(g.Edges)]++
	}
	counts := slices.Sorted(maps.Values(seen))
	if len(counts) != 70 || counts[0] < 40 || counts[69] > 160 {
		t.Errorf("want 70 graphs about 100 times each, got %v", counts)
	}
}

func TestErdosRenyiJoinsEachPairWithItsProbability(t *testing.T) {
	const nodes, draws = 7, 4000
	random := rng.New(0, "test")
	for _, p := range []float64{0, 1e-300, 0.1, 0.7, 1} {
		var counts [nodes][nodes]float64
		for range draws {
			g, err := synth.ErdosRenyi(random, nodes, p)
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range g.Edges {
				counts[e.U][e.V]++
			}
		}
		for v := range nodes {
			for u := range nodes {
				want := 0.0
				if u < v {
					want = p
				}
				if got := counts[u][v] / draws; math.Abs(got-want) > 4*math.Sqrt(want*(1-want)/draws) { // binomial
					t.Errorf("p = %v: pair %d-%d is joined with frequency %v", p, u, v, got)
				}
			}
		}
	}
	for _, p := range []float64{-0.1, 1.1, math.NaN()} {
		if _, err := synth.ErdosRenyi(random, nodes, p); err == nil {
			t.Errorf("p = %v was accepted", p)
		}
	}
}

func TestKRegular(t *testing.T) {
	data := synth.KRegular(1)
	for _, g := range data.Graphs {
		degree, _ := strconv.Atoi(g.Label)
		wantRegular(t, g, 20, degree)
	}
	if !maps.Equal(data.ClassCounts(), map[string]int{"4": 500, "6": 500}) {
		t.Errorf("classes %v", data.ClassCounts())
	}
	wantFolds(t, data, 1, 400, 50, 50)
	if !reflect.DeepEqual(data, synth.KRegular(1)) || reflect.DeepEqual(data, synth.KRegular(2)) {
		t.Error("the graphs must depend on the seed, and on nothing else")
	}
	if reflect.DeepEqual(data.Graphs[0].Edges, data.Graphs[2].Edges) {
		t.Error("two graphs of a class are the same")
	}
}

func TestPlantedMotif(t *testing.T) {
	for size := 4; size <= 8; size++ {
		data, motifs, err := synth.PlantedMotif(3, 100, size)
		if err != nil || data.Check() != nil || len(motifs) != 100 {
			t.Fatal(err, data.Check(), len(motifs))
		}
		wantFolds(t, data, 1, 40, 5, 5)
		used := map[int]bool{}
		for i := 0; i < 100; i += 2 {
			g, plain := data.Graphs[i], data.Graphs[i+1]
			if g.Label != "motif" || plain.Label != "random" || motifs[i+1] != nil ||
				g.Nodes != plain.Nodes || len(g.Edges) != len(plain.Edges) || g.Nodes < 16 || g.Nodes > 20 {
				t.Fatalf("pair %d does not match: %+v and %+v", i/2, g, plain)
			}
			members := map[int]bool{}
			for _, e := range motifs[i] {
				members[e.U], members[e.V], used[e.U], used[e.V] = true, true, true, true
				if !slices.Contains(g.Edges, e) {
					t.Errorf("graph %d lacks the motif's edge %v", i, e)
				}
			}
			if len(members) != size || len(slices.Compact(motifs[i])) != size*(size-1)/2 {
				t.Errorf("%v is no clique of %d", motifs[i], size)
			}
		}
		if len(used) < 18 {
			t.Errorf("the motifs use only %d node numbers", len(used))
		}
	}
	for _, bad := range [][2]int{{18, 5}, {21, 5}, {20, 3}, {20, 9}} {
		if _, _, err := synth.PlantedMotif(0, bad[0], bad[1]); err == nil {
			t.Errorf("count and size %v were accepted", bad)
		}
	}
}

func TestCirculant(t *testing.T) {
	for _, c := range [][3]int{{11, 2, 4}, {11, 9, 4}, {8, 4, 3}} {
		g, err := synth.Circulant(c[0], c[1])
		if err != nil {
			t.Fatal(err)
		}
		wantRegular(t, g, c[0], c[2])
		if !slices.Contains(g.Edges, graphs.Edge{U: 0, V: c[1]}) {
			t.Errorf("%s lacks the edge 0-%d", g.Name, c[1])
		}
	}
	for _, skip := range []int{-2, 1, 10} {
		if _, err := synth.Circulant(11, skip); err == nil {
			t.Errorf("G(11, %d) was accepted", skip)
		}
	}
}

func TestCSL(t *testing.T) {
	data := synth.CSL(0)
	wantFolds(t, data, 5, 9, 3, 3)
	first, _, _ := wl.Classes(t.Context(), data.Graphs)
	for i, g := range data.Graphs {
		wantRegular(t, g, 41, 4)
		if first[i] != i/15*15 || i != first[i] && reflect.DeepEqual(g.Edges, data.Graphs[first[i]].Edges) {
			t.Errorf("graph %d is not a renumbering of graph %d alone", i, i/15*15)
		}
	}
}

func TestCSLEqualsTheAuthorsGraphs(t *testing.T) {
	theirs, err := format.Read(testenv.Shared(t, "data", "graph6", "CSL.g6"))
	if err != nil {
		t.Fatal(err)
	}
	for i, g := range synth.CSL(0).Graphs {
		if same, err := wl.Isomorphic(t.Context(), g, theirs.Graphs[i]); !same {
			t.Errorf("graph %d differs: %v", i, err)
		}
	}
}
