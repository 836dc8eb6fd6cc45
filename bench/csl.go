package bench

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"
)

type labelled struct {
	label string
	arm   arm
}

// Colours and return probabilities separate some graphs by themselves, so a test of the particles turns them off.
const (
	particlesAlone = "colours=0 returns=0"
	particlesRow   = "Without colours and return probabilities"
	slidesRow      = "Without any of our additions"
	bareRow        = "Its bare backbone"
)

func onCSL(name, model, settings string, cost float64) arm {
	return arm{data: "csl", name: name, model: model, settings: settings, paper: "steps=10000", folds: 5, cost: cost}
}

func cslModels() []labelled {
	filter := onCSL("pfgnn", "pfgnn", "", 20)
	filter.seeds = 3
	return []labelled{
		{"PF-GNN", filter},
		{particlesRow, filter.with("particles", particlesAlone)},
		{slidesRow, filter.with("slides", "preset=slides")},
		{bareRow, onCSL("bare", "pfgnn", particlesAlone+" depth=0", 5)},
		{"GCN", onCSL("gcn", "gcn", "pooling=mean", 20)},
		{"GAT", onCSL("gat", "gat", "", 30)},
		{"GIN", onCSL("gin", "gin", "width=110", 20)},
		{"Ring-GNN", onCSL("ringgnn", "ringgnn", "", 25)},
		{"RP-GIN", onCSL("rpgin", "rpgin", "", 10)},
		{"3WL-GNN", onCSL("ppgn", "ppgn", "", 75)},
	}
}

var (
	gridParticles = []int{1, 4, 16}
	gridDepths    = []int{1, 2, 3}
)

func cslGrid(particles, depth int) arm {
	return onCSL(fmt.Sprintf("pfgnn-k%d-t%d", particles, depth), "pfgnn", fmt.Sprintf("%s particles=%d depth=%d", particlesAlone, particles, depth), float64(5+2*particles*depth))
}

func cslArms() []arm {
	arms := each(cslModels(), func(m labelled) arm { return m.arm })
	for _, depth := range gridDepths {
		arms = append(arms, each(gridParticles, func(k int) arm { return cslGrid(k, depth) })...)
	}
	return arms
}

var csl = experiment{name: "csl", arms: cslArms(), tables: func(r *Results) []Table {
	models := Table{
		Title:  "Accuracy on circulant skip links, in percent",
		Header: []string{"Model", "Ours", "Published", "Difference", "Median", "Max", "Min"},
		Note:   "Over five folds, and for PF-GNN three seeds. ± is the deviation, and published figures are in brackets.",
	}
	for _, m := range cslModels() {
		s := r.scores(m.arm, plainTest)
		s.folds = s.runs // the statistics are over all runs
		row := append([]string{m.label}, s.beside(published("csl", "csl", m.label))...)
		sorted := slices.Sorted(slices.Values(s.runs))
		for i, statistic := range []string{"median", "max", "min"} {
			cell := ""
			if n := len(sorted); s.complete() {
				cell = fmt.Sprintf("%.1f ", []float64{stat.Mean(sorted[(n-1)/2:n/2+1], nil), sorted[n-1], sorted[0]}[i])
			}
			if p := published("csl", "csl", m.label+" "+statistic); p.known {
				cell += "(" + p.String() + ")"
			}
			row = append(row, cell)
		}
		models.Rows = append(models.Rows, row)
	}
	grid := Table{Title: "PF-GNN's accuracy on circulant skip links, by particles K and depth T", Header: []string{""}, Note: particlesRow + "."}
	for _, k := range gridParticles {
		grid.Header = append(grid.Header, fmt.Sprint("K = ", k))
	}
	for _, depth := range gridDepths {
		row := []string{fmt.Sprint("T = ", depth)}
		for _, k := range gridParticles {
			row = append(row, r.scores(cslGrid(k, depth), plainTest).String())
		}
		grid.Rows = append(grid.Rows, row)
	}
	return []Table{models, grid}
}}
