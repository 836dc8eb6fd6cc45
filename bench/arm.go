package bench

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/graphnb/graphnb/bench/baselines"
)

// Profile is the size at which experiments run.
type Profile string

const (
	Smoke Profile = "smoke" // tiny networks on a sample of one fold, only to check that everything runs
	CPU   Profile = "cpu"   // small networks on every fold: the recorded results
	Paper Profile = "paper" // the papers' sizes, padding and schedules, for a GPU
)

// An arm is a row or a cell of a table: one model on one data set. It has a run for each seed and fold.
type arm struct {
	data, name string // together they identify its records
	model      string
	settings   string // of the CPU profile, separated by spaces
	paper      string // what the Paper profile adds

	folds, seeds int
	cost         float64 // rough seconds a run on one core under CPU, for estimates and shards

	tests    []test // nil means the model's own prediction on the test part
	rewired  bool   // edges are shuffled, with the degrees kept
	pairs    bool   // no training, but the isomorphism test
	noSmoke  bool   // others that are like it stand for it under Smoke
	denoises bool   // its record also holds the model's L_DEN on the validation graphs
	keep     bool   // the first run's model is stored beside the records
}

// with returns a under another name, with further settings.
func (a arm) with(name, settings string) arm {
	a.name, a.settings, a.noSmoke = name, a.settings+" "+settings, true
	return a
}

// A test is one way to score a trained model.
type test struct {
	name     string
	settings string // of prediction
	orders   []int  // for gdc, the numbers of orders to derive from one scoring
	timed    bool   // it runs on the validation part, and twice, so that compiling is not timed
}

const plainTest = "test"

// at names the result for one number of orders.
func (t test) at(orders int) string { return fmt.Sprintf("%s %d", t.name, orders) }

// run is the work behind one [Record].
type run struct {
	arm
	profile    Profile
	seed, fold int
}

func (a arm) runs(p Profile) (runs []run) {
	seeds, folds := cmp.Or(a.seeds, 1), cmp.Or(a.folds, 1)
	if p == Smoke {
		seeds, folds = 1, 1
	}
	for seed := range seeds {
		for fold := range folds {
			runs = append(runs, run{a, p, seed, fold})
		}
	}
	return runs
}

// path is where the run's record lies in a results folder.
func (r run) path() string {
	return path.Join(string(r.profile), r.data, fmt.Sprintf("%s.seed%d.fold%d.json.gz", r.name, r.seed, r.fold))
}

// modelPath is where its model lies, if that is kept.
func (r run) modelPath() string { return strings.TrimSuffix(r.path(), ".json.gz") + ".model" }

func (r run) String() string {
	return fmt.Sprintf("%s on %s, seed %d, fold %d", r.name, r.data, r.seed, r.fold)
}

// training is equal for runs that share a model.
func (r run) training() string {
	return fmt.Sprint(r.data, r.model, r.changes(), r.rewired, r.pairs, r.seed, r.fold)
}

// changes returns what the run sets, beyond the model's defaults.
func (r run) changes() []string {
	list := r.settings
	switch {
	case r.profile == Paper:
		list += " " + r.paper
	case r.profile != Smoke:
	case strings.Contains(list, "preset=equivariant"):
		list += " width=8 layers=1 buckets=32 epochs=2 orders=4"
	case r.model == "gdc":
		list += " width=12 heads=1 depths=1 embedding=16 buckets=32 epochs=2 orders=4 ode_steps=2"
	case r.pairs && r.model == "pfgnn":
		list += " layers=2"
	case r.model == "pfgnn" || r.model == "auto": // which passes them on to its pfgnn
		list += " width=8 layers=1 shapes=1 epochs=2 draws=1"
	case slices.Contains(baselines.Names(), r.model):
		list += " width=8 shapes=1 epochs=2"
	}
	return strings.Fields(list)
}
