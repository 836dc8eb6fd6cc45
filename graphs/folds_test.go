package graphs

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/graphnb/graphnb/internal/rng"
)

// withSizes has sizes[c] graphs of class c.
func withSizes(sizes ...int) *Dataset {
	var labels []string
	for class, size := range sizes {
		labels = append(labels, slices.Repeat([]string{strconv.Itoa(class)}, size)...)
	}
	return labelled(labels...)
}

func TestStratifyPartitionsAndKeepsProportions(t *testing.T) {
	for seed := range uint64(100) {
		random := rng.New(seed, "test")
		k, sizes := 2+random.IntN(9), make([]int, 2+random.IntN(4))
		for c := range sizes {
			sizes[c] = max(k, 4) + random.IntN(1+c*c*20)
		}
		d := withSizes(sizes...)
		splits, err := d.Stratify(k, seed)
		if err != nil || len(splits) != k {
			t.Fatalf("%d folds of %v: %d splits, %v", k, sizes, len(splits), err)
		}
		tested := map[int]bool{}
		for _, s := range splits {
			if err := s.check(len(d.Graphs)); err != nil || len(s.Train)+len(s.Valid)+len(s.Test) != len(d.Graphs) {
				t.Fatalf("%d folds of %v: %v does not partition: %v", k, sizes, s, err)
			}
			for class, size := range d.ClassCounts() {
				count := func(part []int) int { return d.Subset(part).ClassCounts()[class] }
				if math.Abs(float64(count(s.Test))-float64(size)/float64(k)) >= 1 || count(s.Train) == 0 || count(s.Valid) == 0 {
					t.Errorf("%d folds of %v: class %s is split %d/%d/%d", k, sizes, class, count(s.Train), count(s.Valid), count(s.Test))
				}
			}
			for _, i := range s.Test {
				if tested[i] {
					t.Errorf("graph %d is tested twice", i)
				}
				tested[i] = true
			}
		}
		if len(tested) != len(d.Graphs) {
			t.Errorf("%d of %d graphs are tested", len(tested), len(d.Graphs))
		}
	}
}

func TestStratifyDependsOnTheSeedAlone(t *testing.T) {
	d := withSizes(30, 30)
	a, _ := d.Stratify(5, 1)
	b, _ := d.Stratify(5, 1)
	c, _ := d.Stratify(5, 2)
	if !reflect.DeepEqual(a, b) || reflect.DeepEqual(a, c) {
		t.Errorf("seeds 1, 1 and 2 give %v, %v and %v", a, b, c)
	}
}

func TestStratifyRefuses(t *testing.T) {
	for want, d := range map[string]*Dataset{
		"has no graphs":                     labelled(),
		"labels are missing: graph 2":       labelled("a", ""),
		"only one class":                    withSizes(20),
		`class "1" of set has 9 graphs`:     withSizes(20, 9),
		"has 1 graphs, but 10 folds need":   {Task: Regression, Graphs: []*Graph{{Target: []float64{1}}}},
		"labels are missing: graph 1 of no": {Name: "no targets", Task: Regression, Graphs: []*Graph{{Label: "a"}}},
	} {
		_, err := d.Folds()
		wantError(t, err, want)
	}
	_, err := withSizes(9, 9).Stratify(1, 0)
	wantError(t, err, "at least 2 folds")
}

func TestFoldsOfARegressionSet(t *testing.T) {
	d := &Dataset{Task: Regression, Targets: []string{"y"}}
	for i := range 100 {
		d.Graphs = append(d.Graphs, &Graph{Target: []float64{float64(i)}})
	}
	folds, err := d.Folds()
	if err != nil || len(folds) != 10 {
		t.Fatal(len(folds), err)
	}
	if f := folds[3]; len(f.Train.Graphs) != 81 || len(f.Valid.Graphs) != 9 || len(f.Test.Graphs) != 10 {
		t.Errorf("sizes %d/%d/%d", len(f.Train.Graphs), len(f.Valid.Graphs), len(f.Test.Graphs))
	}
}

func TestFoldsUseAndCheckTheSetsOwnSplits(t *testing.T) {
	d := labelled("a", "b", "c")
	d.Splits = []Split{{[]int{2}, []int{0}, []int{1}}}
	folds, err := d.Folds()
	if err != nil || folds[0].Train.Graphs[0].Label+folds[0].Valid.Graphs[0].Label+folds[0].Test.Graphs[0].Label != "cab" {
		t.Errorf("%v, %v", folds, err)
	}
	for want, test := range map[string][]int{"is empty": nil, "index 3 is not among": {3}, "index -1 is not among": {-1}, "index 2 is listed twice": {2}} {
		d.Splits[0].Test = test
		_, err := d.Folds()
		wantError(t, err, want)
	}
}

func TestHoldOut(t *testing.T) {
	d := withSizes(40, 2)
	train, valid, err := d.HoldOut(0.25, 0)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(valid.ClassCounts(), map[string]int{"0": 10, "1": 1}) || len(train.Graphs) != 31 {
		t.Errorf("training %v, validation %v", train.ClassCounts(), valid.ClassCounts())
	}
	for _, g := range valid.Graphs {
		if slices.Contains(train.Graphs, g) {
			t.Error("a graph is in both parts")
		}
	}
	for _, share := range []float64{0, 1, math.NaN()} {
		_, _, err := d.HoldOut(share, 0)
		wantError(t, err, "between 0 and 1")
	}
}
