package bench

import (
	"cmp"
	"fmt"
	"slices"

	_ "github.com/graphnb/graphnb/learn/auto"     // registers the model
	_ "github.com/graphnb/graphnb/learn/forest"   // registers the model
	_ "github.com/graphnb/graphnb/learn/wlkernel" // registers the model
)

const molesol = "ogbg-molesol"

// The development suite: the sets on which the defaults were chosen.
var (
	suiteTU     = []string{"NCI1", "ENZYMES", "DHFR", "MSRC_21", "Letter-med", "MUTAG"}
	suiteOthers = []string{molesol, "exp", "csl", kRegular}
)

// suiteFolds counts the folds of the sets that do not have ten.
var suiteFolds = map[string]int{molesol: 1, "csl": 5, kRegular: 1}

// suiteModels are those of learn.Compare, then auto, which finds its members' work done, and last the authors' PF-GNN.
var suiteModels = []struct {
	name string
	cost float64
}{{"size", 2}, {"mlp", 5}, {"wl", 2}, {"forest", 1}, {"gin", 15}, {"pfgnn", 60}, {"gdc", 50}, {"auto", 5}, {suiteSlides, 60}}

const suiteSlides = "pfgnn:preset=slides"

// suiteArm reports false for gdc on molesol, since it only classifies.
func suiteArm(model int, data string) (arm, bool) {
	m := suiteModels[model]
	a := withDefaults(m.name, m.cost)(data)
	a.name = "suite-" + m.name // other experiments run these models on some of these sets, under other settings
	a.noSmoke = data != "MUTAG"
	if m.name == suiteSlides {
		a.model = "pfgnn"
		a = a.with("suite-slides", "preset=slides")
	}
	if folds, listed := suiteFolds[data]; listed {
		a.folds = folds
	}
	return a, m.name != "gdc" || data != molesol
}

func suiteArms() (arms []arm) {
	for model := range suiteModels {
		for _, data := range slices.Concat(suiteTU, suiteOthers) {
			if a, applies := suiteArm(model, data); applies {
				arms = append(arms, a)
			}
		}
	}
	return arms
}

const suiteNote = "The models have their default settings, which were chosen on these sets. So expect a little less on others. The last row is PF-GNN without our additions. ± is the deviation over the folds."

var suite = experiment{name: "suite", arms: suiteArms(), tables: func(r *Results) []Table {
	means := r.suiteTable("The development suite: accuracy on six TU sets, in percent", suiteTU)
	means.Header = append(means.Header, "Mean")
	for model := range suiteModels {
		means.Rows[model] = append(means.Rows[model], r.suiteMean(model))
	}
	return []Table{means, r.suiteTable("The development suite: RMSE on "+molesol+", and accuracy on generated graphs", suiteOthers)}
}}

func (r *Results) suiteTable(title string, sets []string) Table {
	t := Table{Title: title, Header: append([]string{"Model"}, sets...), Note: suiteNote}
	for model, m := range suiteModels {
		row := []string{m.name}
		for _, data := range sets {
			cell := ""
			if a, applies := suiteArm(model, data); applies {
				cell = r.scores(a, plainTest).String()
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// suiteMean is a model's mean over the TU sets, once all its runs on them are recorded.
func (r *Results) suiteMean(model int) string {
	sum, marks := 0.0, ""
	for _, data := range suiteTU {
		a, _ := suiteArm(model, data)
		s := r.scores(a, plainTest)
		if !s.complete() {
			return ""
		}
		sum += s.mean()
		marks = cmp.Or(marks, s.marks)
	}
	return fmt.Sprintf("%.1f", sum/float64(len(suiteTU))) + marks
}
