package bench

import "fmt"

// The equivariant denoiser beside SwinGNN, on a set where the wiring decides.

const nci1 = "NCI1"

var byDraws = test{name: "draws", orders: []int{1, 2, 4, 8, 16, 32}}

// denoisers are both trained by L_CLF, with their defaults.
var denoisers = []labelled{
	{"SwinGNN", arm{data: nci1, name: "swin", model: "gdc", tests: []test{{name: plainTest}, byDraws}, folds: 10, cost: 70, noSmoke: true}},
	{"Equivariant", arm{data: nci1, name: "equivariant", model: "gdc", settings: "preset=equivariant", tests: []test{{name: plainTest}, byDraws}, folds: 10, cost: 80}},
}

func withRewiredEdges(a arm) arm {
	a = onFigureFolds(a.with(a.name+"-rewired", ""))
	a.rewired, a.tests = true, nil
	return a
}

func generating() arm {
	a := onFigureFolds(denoisers[1].arm.with("equivariant-sum", "objective=sum"))
	a.tests, a.cost = nil, 220
	return a
}

var equivariant = experiment{
	name: "equivariant",
	arms: []arm{denoisers[1].arm, denoisers[0].arm, withRewiredEdges(denoisers[1].arm), withRewiredEdges(denoisers[0].arm), generating()},
	tables: func(r *Results) []Table {
		t := Table{
			Title:  "Two denoisers: accuracy on " + nci1 + ", in percent",
			Header: []string{"Denoiser", "Objective", "Ten folds", "First three folds", "Those three, rewired", "Points lost"},
			Note:   "Rewiring shuffles the edges and keeps each node's degree. ± is the deviation over the folds, and in the last column the standard error of the paired differences.",
		}
		for _, d := range denoisers {
			three, rewired := r.scores(onFigureFolds(d.arm), plainTest), r.scores(withRewiredEdges(d.arm), plainTest)
			t.Rows = append(t.Rows, []string{d.label, lossName("clf"), r.scores(d.arm, plainTest).String(), three.String(), rewired.String(), three.lead(rewired)})
		}
		t.Rows = append(t.Rows, []string{denoisers[1].label, lossName("sum"), "", r.scores(generating(), plainTest).String(), "", ""})
		return []Table{t}
	},
	figures: func(r *Results) []Figure {
		f := Figure{Title: fmt.Sprintf("Accuracy on %s by the number of orders", nci1), X: "orders, each with its own noise", Y: "test accuracy, %"}
		for _, d := range denoisers {
			if line := r.overOrders(d.label, d.arm, byDraws); line.X != nil {
				f.Lines = append(f.Lines, line)
			}
		}
		return []Figure{f}
	},
}
