package bench

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

var (
	objectives = []string{"den", "clf", "sum"}
	approx     = test{name: "approx", orders: []int{1, 3, 5, 10, 30, 100, 300}}
	exact      = test{name: "exact", settings: "inference=exact", orders: []int{1, 2, 3, 4, 5}}
)

func lossName(objective string) string { return "L_" + strings.ToUpper(objective) }

// smallSwin is the SwinGNN that reached the lowest validation L_DEN for its time; docs/results.md has the trials.
// Its buckets are close together, since padding takes much of the time on whole graphs.
const smallSwin = "patch=2 batch=4 buckets=16,24,32,48,64,96,128,192"

// paperSizes holds, for each set, the steps under L_DEN, the paper's cut-off, and rough seconds for those steps and for exact inference.
var paperSizes = map[string]struct {
	steps, cutoff int
	train, exact  float64
}{kRegular: {6000, 192, 80, 70}, imdb: {16000, 128, 230, 140}, imdbDegree: {16000, 128, 320, 200}, proteins: {8000, 192, 650, 1500}}

// slowdown is each objective's time to train, over that of L_DEN. The other two denoise under every class.
var slowdown = map[string]float64{"den": 1, "sum": 1.7, "clf": 3}

// paperMethod is the paper's method under one objective. Arms that differ in the test alone share their models.
func paperMethod(data, objective string, t test) arm {
	// Under L_DEN and L_SUM, a validation with few orders is mostly noise, and favours a network that has learnt nothing yet.
	size, training := paperSizes[data], "learning_rate=0.004 warmup=0.2 valid_draws=32 every=4"
	if objective == "clf" { // its gradient is the noisiest: at the others' rate it learns nothing
		size.steps, training = 2*size.steps, "learning_rate=0.001"
	}
	a := arm{
		data: data, name: "paper-" + objective + "-" + t.name, model: "gdc", tests: []test{t}, folds: 10, cost: size.train * slowdown[objective],
		settings: fmt.Sprintf("preset=paper objective=%s %s cutoff=%d steps=%d %s", objective, smallSwin, size.cutoff, size.steps, training),
		paper:    "preset=paper-size batch=32 epochs=3000 every=100 valid_draws=4",
		keep:     data == imdb && t.name == approx.name, denoises: t.name == approx.name,
	}
	if t.name == exact.name { // it scores the model of the approximate arm
		a.cost = size.exact
	}
	if data == kRegular {
		a.folds = 1
	}
	return a
}

var table2Sets = slices.Concat([]string{kRegular}, realSets)

var table2 = experiment{name: "table2", arms: paperArms(table2Sets), tables: func(r *Results) (tables []Table) {
	for _, data := range table2Sets {
		t := r.designs(data, func(a arm) arm { return a })
		t.Title = "Table 2: accuracy of the paper's method on " + data + ", in percent"
		t.Note = "± is the deviation over the folds. Graphs past the paper's cut-off count as wrong."
		tables = append(tables, t)
	}
	return append(tables, r.denoising())
}}

// denoising sets each network's L_DEN beside the formula's, where all its records hold them.
func (r *Results) denoising() Table {
	t := Table{
		Title: "L_DEN on the validation graphs", Header: slices.Concat([]string{"Data", "The formula"}, each(objectives, func(o string) string { return "Trained by " + lossName(o) })),
		Note: "Lower is better. The formula looks at one entry of the matrix at a time. Each figure is a mean over the folds.",
	}
	for _, data := range table2Sets {
		row := []string{data, ""}
		for _, objective := range objectives {
			a := paperMethod(data, objective, approx)
			var models, formulas []float64
			for _, record := range r.records(a) {
				if loss := record.Denoising; loss != nil {
					models, formulas = append(models, loss.Model), append(formulas, loss.Formula)
				}
			}
			cell := notRun(len(models), len(a.runs(r.profile)))
			if len(models) == len(a.runs(r.profile)) {
				marks, _ := r.caveatsOf(a)
				row[1], cell = fmt.Sprintf("%.2f", stat.Mean(formulas, nil)), fmt.Sprintf("%.2f", stat.Mean(models, nil))+marks
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// designs sets each objective and inference beside the paper's Table 2. narrow may leave folds out of an arm.
func (r *Results) designs(data string, narrow func(arm) arm) Table {
	t := Table{Header: []string{"Objective", "Inference", "Ours", "Published", "Difference"}}
	for _, objective := range objectives {
		for _, row := range []struct {
			test   test
			orders int
		}{{exact, 1}, {exact, 3}, {exact, 5}, {approx, 5}, {approx, 300}} {
			name := row.test.at(row.orders)
			t.Rows = append(t.Rows, append([]string{lossName(objective), fmt.Sprintf("%s, P = %d", row.test.name, row.orders)},
				r.scores(narrow(paperMethod(data, objective, row.test)), name).beside(published("table2", data, objective+" "+name))...))
		}
	}
	return t
}

func paperArms(sets []string) (arms []arm) {
	for _, t := range []test{approx, exact} {
		for _, data := range sets {
			arms = append(arms, each(objectives, func(objective string) arm { return paperMethod(data, objective, t) })...)
		}
	}
	return arms
}
