package bench

import (
	"cmp"
	"slices"
)

const (
	kRegular   = "k-regular"
	imdb       = "IMDB-BINARY"
	imdbDegree = "IMDB-BINARY-degree"
	proteins   = "PROTEINS"
)

var realSets = []string{imdb, imdbDegree, proteins}

func ourDefaults(data string) arm {
	return arm{data: data, name: "defaults", model: "gdc", paper: "preset=paper-size epochs=300", folds: 10, seeds: 3, cost: 30}
}

// erricaBaseline is a model of Errica et al. 2020, at one point of their grid.
func erricaBaseline(model string) func(data string) arm {
	return func(data string) arm {
		a := arm{data: data, name: model, model: model, paper: "epochs=1000", folds: 10, cost: 10}
		switch { // sizes that are fixed, and not taken from each fold, let the folds share their executables
		case model == "dgcnn" && data == proteins:
			a.settings = "nodes=32"
		case model == "dgcnn":
			a.settings = "nodes=18"
		case model == "diffpool" && data == proteins:
			a.settings, a.paper = "nodes=80", a.paper+" nodes=620"
		case model == "diffpool":
			a.settings, a.paper = "nodes=32", a.paper+" nodes=136"
		case model == "ecc":
			a.paper += " units=16"
		case model == "mlp" && data != proteins:
			a.settings = "layers=1"
		}
		return a
	}
}

// withDefaults is a model as users get it, which takes about so many seconds a fold.
func withDefaults(model string, cost float64) func(data string) arm {
	return func(data string) arm { return arm{data: data, name: model, model: model, folds: 10, cost: cost} }
}

const (
	paperRow       = "The paper's method"
	equivariantRow = "The equivariant denoiser"
)

var table1Rows = []struct {
	label string
	bar   string // its name in the figure, if it is drawn
	test  string
	arm   func(data string) arm
}{
	{"Our defaults", "our defaults", plainTest, ourDefaults},
	{paperRow, "paper's method, rerun", approx.at(300), func(data string) arm { return paperMethod(data, "clf", approx) }},
	{equivariantRow, "equivariant", plainTest, func(data string) arm {
		// These test sets are scored once, and the row was scored without the preset's bound.
		return arm{data: data, name: "equivariant", model: "gdc", settings: "preset=equivariant bound=0", folds: 10, cost: 60, noSmoke: true}
	}},
	{"WL kernel", "", plainTest, withDefaults("wl", 1)},
	{"Forest", "forest", plainTest, withDefaults("forest", 1)},
	{"Node count alone", "node count", plainTest, erricaBaseline("size")},
	{"Structure-agnostic", "no edges", plainTest, erricaBaseline("mlp")},
	{"GIN", "GIN", plainTest, erricaBaseline("gin")},
	{"GraphSAGE", "", plainTest, erricaBaseline("graphsage")},
	{"DGCNN", "", plainTest, erricaBaseline("dgcnn")},
	{"DiffPool", "", plainTest, erricaBaseline("diffpool")},
	{"ECC", "", plainTest, erricaBaseline("ecc")},
}

var table1 = experiment{name: "table1", arms: table1Arms(), figures: (*Results).headline, tables: func(r *Results) (tables []Table) {
	for _, data := range realSets {
		t := Table{
			Title:  "Table 1: accuracy on " + data + ", in percent",
			Header: []string{"Model", "Ours", "Published", "Difference", "Our defaults' lead"},
			Note:   "± is the deviation over ten folds, and for the lead the standard error of the paired differences. Our defaults are the mean of three seeds.",
		}
		ours := r.scores(ourDefaults(data), plainTest)
		for i, row := range table1Rows {
			scores := r.scores(row.arm(data), row.test)
			line := slices.Concat([]string{row.label}, scores.beside(published("table1", data, row.label)), []string{""})
			if i > 0 {
				line[4] = ours.lead(scores)
			}
			t.Rows = append(t.Rows, line)
		}
		tables = append(tables, t)
	}
	return tables
}}

// table1Arms puts the quick rows first.
func table1Arms() (arms []arm) {
	for _, row := range table1Rows {
		arms = append(arms, each(realSets, row.arm)...)
	}
	slices.SortStableFunc(arms, func(a, b arm) int { return cmp.Compare(a.cost, b.cost) })
	return arms
}

// headline draws the published figures and the main rows of Table 1.
func (r *Results) headline() []Figure {
	f := Figure{Title: "Table 1", Y: "test accuracy, %", Groups: realSets, Lines: []Line{{Name: "the paper"}}}
	for _, data := range realSets {
		value, deviation := published("table1", data, paperRow).numbers()
		f.Lines[0].Y, f.Lines[0].Spread = append(f.Lines[0].Y, value), append(f.Lines[0].Spread, deviation)
	}
	for _, row := range table1Rows {
		_, words := r.caveatsOf(row.arm(imdb))
		line := Line{Name: row.bar + words}
		for _, data := range realSets {
			if s := r.scores(row.arm(data), row.test); s.complete() {
				line.Y, line.Spread = append(line.Y, s.mean()), append(line.Spread, s.deviation())
			}
		}
		if row.bar != "" && len(line.Y) == len(realSets) {
			f.Lines = append(f.Lines, line)
		}
	}
	return []Figure{f}
}
