package bench

import "slices"

const (
	molhiv = "ogbg-molhiv"
	qm9    = "qm9"
)

// moleculeRows returns PF-GNN and its bare backbone, which gets as many layers in all.
func moleculeRows(data string) []labelled {
	filter := arm{
		data: data, name: "pfgnn", model: "pfgnn", seeds: 3, cost: 1500,
		settings: "width=64 batch=64 particles=4 depth=1 layers=3 draws=4 average=0.999 learning_rate=0.002 enough=0",
		paper:    "width=150 particles=8 depth=3 epochs=200",
	}
	if data == molhiv {
		filter.settings += " pooling=mean epochs=25"
	} else {
		filter.settings, filter.seeds, filter.cost = filter.settings+" epochs=50", 1, 12000
	}
	bare := filter
	bare.name, bare.cost = "bare", filter.cost/2
	bare.settings, bare.paper = bare.settings+" depth=0 layers=6", bare.paper+" depth=0 layers=12"
	return []labelled{{"PF-GNN", filter}, {"Its bare backbone", bare}}
}

var molecules = experiment{
	name: "molecules",
	arms: each(slices.Concat(moleculeRows(molhiv), moleculeRows(qm9)), func(row labelled) arm { return row.arm }),
	tables: func(r *Results) []Table {
		return []Table{
			r.moleculeTable(molhiv, "ROC-AUC on ogbg-molhiv, in percent", "The scaffold split. ± is the deviation over seeds. Graphormer is pre-trained."),
			r.moleculeTable(qm9, "Mean absolute error on QM9", "The mean over 12 targets, each in units of its deviation over the training graphs."),
		}
	},
}

func (r *Results) moleculeTable(data, title, note string) Table {
	t := Table{Title: title, Header: []string{"Model", "Ours", "Published", "Difference"}, Note: note}
	for _, row := range moleculeRows(data) {
		s := r.scores(row.arm, plainTest)
		s.folds = s.runs // there is one split, so the deviation is over the seeds
		t.Rows = append(t.Rows, append([]string{row.label}, s.beside(published("molecules", data, row.label))...))
	}
	for _, p := range publishedFigures() {
		if p.table == "molecules" && p.data == data && p.row != "PF-GNN" {
			t.Rows = append(t.Rows, []string{p.row, "", p.String(), ""})
		}
	}
	return t
}
