package bench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/graphnb/graphnb/pfgnn"
)

// isomorphismRows lists the untrained models that are tested on SR25 or EXP.
func isomorphismRows(data string) []labelled {
	bare := func(model, settings string) arm {
		return arm{data: data, name: model, model: model, settings: settings, pairs: true, cost: 15}
	}
	const plain = " layers=3 norm=none pooling=sum" // the sizes are those of Balcilar et al. 2021
	rows := []labelled{
		{"ChebNet", bare("chebnet", "")}, {"PPGN", bare("ppgn", "width=32 mlp_layers=1"+plain)}, {"GNNML3", bare("gnnml3", "")},
		{"GCN", bare("gcn", "width=64"+plain)}, {"GAT", bare("gat", "width=128"+plain)}, {"GIN", bare("gin", "width=64"+plain)}, {"GNNML1", bare("gnnml1", "")},
	}
	depth, sampled := "", "paths=sample particles=256 layers=3"
	if data == "exp" { // one individualisation is enough there, and takes a fiftieth of the work
		depth, sampled = " depth=1", "paths=sample particles=64 depth=1"
	}
	filter := func(name, settings string, cost float64) arm {
		return arm{data: data, name: name, model: "pfgnn", settings: settings, pairs: true, cost: cost}
	}
	for _, row := range rows[3:] {
		rows = append(rows, labelled{row.label + " + PF-GNN", filter("pfgnn-"+row.arm.model, "backbone="+row.arm.model+depth, 30)})
	}
	return append(rows, labelled{"GIN + PF-GNN, sampled", filter("pfgnn-sampled", sampled, 200)})
}

var (
	// The limit refuses the 20 pairs of more than 110 nodes, which depth 2 cannot separate.
	brec = arm{data: "brec", name: "pfgnn", model: "pfgnn", settings: "max_work=4e7", paper: "max_work=1e10", pairs: true, cost: 180}

	trainedOnEXP = arm{data: "exp", name: "pfgnn-trained", model: "pfgnn", paper: "steps=50000", folds: 10, cost: 20}
	expRows      = []labelled{
		{"PF-GNN", trainedOnEXP},
		{particlesRow, trainedOnEXP.with("pfgnn-particles", particlesAlone)},
		{slidesRow, trainedOnEXP.with("pfgnn-slides", "preset=slides")},
		{bareRow, trainedOnEXP.with("pfgnn-bare", particlesAlone+" depth=0")},
	}
)

var isomorphism = experiment{
	name: "isomorphism",
	arms: append(each(slices.Concat(isomorphismRows("sr25"), isomorphismRows("exp"), expRows), func(row labelled) arm { return row.arm }), brec),
	tables: func(r *Results) (tables []Table) {
		for _, data := range []string{"sr25", "exp"} {
			t := Table{
				Title:  "Pairs of " + data + " that an untrained network distinguishes, in percent",
				Header: []string{"Model", "Ours", "Published", "Difference", "Control failures"},
				Note:   "A pair counts only if each graph agrees with its own renumbered copies. PF-GNN takes all paths, unless it is sampled.",
			}
			for _, row := range isomorphismRows(data) {
				failures := ""
				for _, record := range r.records(row.arm) {
					failures = fmt.Sprint(count(record.Pairs, pfgnn.ControlFailure))
				}
				t.Rows = append(t.Rows, slices.Concat([]string{row.label}, r.scores(row.arm, "").beside(published("isomorphism", data, row.label)), []string{failures}))
			}
			tables = append(tables, t)
		}
		return append(tables, r.brecTable(), Table{
			Title: "Accuracy on EXP after training, in percent", Header: []string{"Model", "Ours"},
			Rows: each(expRows, func(row labelled) []string { return []string{row.label, r.scores(row.arm, plainTest).String()} }),
			Note: "± is the deviation over ten folds.",
		})
	},
}

func (r *Results) brecTable() Table {
	t := Table{Title: "Pairs of BREC that an untrained PF-GNN distinguishes", Header: []string{"Category", "Pairs", "Distinguished", "Control failures", "Refused"}}
	for _, record := range r.records(brec) {
		var categories []string
		for _, p := range record.Pairs {
			categories = append(categories, p.Category)
		}
		for _, category := range append(slices.Compact(categories), "") {
			pairs := slices.DeleteFunc(slices.Clone(record.Pairs), func(p Pair) bool { return category != "" && p.Category != category })
			t.Rows = append(t.Rows, []string{cmp.Or(category, "all"), fmt.Sprint(len(pairs)),
				fmt.Sprint(count(pairs, pfgnn.Distinguished)), fmt.Sprint(count(pairs, pfgnn.ControlFailure)), fmt.Sprint(count(pairs, pfgnn.Refused))})
		}
	}
	if t.Rows == nil {
		t.Rows = [][]string{{"all", notRun(0, 1), "", "", ""}}
	}
	return t
}

func count(pairs []Pair, outcome pfgnn.Outcome) (n int) {
	for _, p := range pairs {
		if p.Outcome == outcome {
			n++
		}
	}
	return n
}
