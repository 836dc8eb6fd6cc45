package mmd

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	"github.com/graphnb/graphnb/internal/rng"
)

var (
	triangle = &graphs.Graph{Nodes: 3, Edges: []graphs.Edge{{U: 0, V: 1}, {U: 1, V: 2}, {U: 0, V: 2}}}
	path     = &graphs.Graph{Nodes: 3, Edges: triangle.Edges[:2]}
	paw      = &graphs.Graph{Nodes: 5, Edges: append([]graphs.Edge{{U: 2, V: 3}}, triangle.Edges...)} // node 4 is isolated
)

func set(list ...*graphs.Graph) *graphs.Dataset { return &graphs.Dataset{Graphs: list} }

func TestStatisticsMatchClosedForms(t *testing.T) {
	if got := clustering(paw); !floats.EqualApprox(got, []float64{1, 1, 1.0 / 3, 0, 0}, 1e-12) {
		t.Errorf("clustering = %v", got)
	}
	for g, want := range map[*graphs.Graph][]float64{triangle: {0, 1.5, 1.5}, path: {0, 1, 2}} {
		if got, _ := spectrum(g); !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("spectrum = %v, want %v", got, want)
		}
	}
}

// With one graph a side the discrepancy is 2 - 2k. The total variations, by hand: degrees 2/3, clustering 1, spectra 2/3.
func TestOneGraphASide(t *testing.T) {
	got, err := Compare(set(triangle, &graphs.Graph{}), set(path))
	want := 2 - 2*math.Exp(-2.0/9)
	if err != nil || !floats.EqualApprox([]float64{got.Degree, got.Clustering, got.Spectral}, []float64{want, 2, want}, 1e-9) {
		t.Errorf("%+v, %v; want %v, 2, %v", got, err, want, want)
	}
}

func TestRenumberingChangesNothing(t *testing.T) {
	r := rng.New(1, "test")
	var originals, copies []*graphs.Graph
	for range 20 {
		g, _ := synth.ErdosRenyi(r, 3+r.IntN(12), 0.3)
		originals, copies = append(originals, g), append(copies, g.Permute(r.Perm(g.Nodes)))
	}
	slices.Reverse(copies)
	if got, err := Compare(set(originals...), set(copies...)); err != nil || got.Degree+got.Clustering+got.Spectral > 1e-12 {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, bad := range []*graphs.Dataset{nil, set(), set(&graphs.Graph{Nodes: mostNodes + 1})} {
		if _, err := Compare(set(path), bad); err == nil {
			t.Errorf("accepted %v", bad)
		}
	}
}

func ExampleCompare() {
	d, _ := Compare(set(triangle), set(path))
	fmt.Printf("degree %.2f, clustering %.2f\n", d.Degree, d.Clustering)
	// Output: degree 0.40, clustering 2.00
}
