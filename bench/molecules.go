package bench

import (
	"slices"

	"github.com/graphnb/graphnb/learn"
)

const (
	molhiv = "ogbg-molhiv"
	qm9    = "qm9"

	paperFilter = "width=150 particles=8 depth=3 layers=3 epochs=200"
	paperPlain  = "width=150 layers=12 epochs=200"
)

// molhivRows were tuned on the validation molecules. The bare backbone has as many layers as PF-GNN has in all.
// Without the colours a network learns more slowly, so those rows train for longer.
func molhivRows() []labelled {
	const (
		ours  = "colours=2 colour_dropout=0.25 pooling=both epochs=6"
		plain = "preset=slides epochs=12"
	)
	network := func(name, settings, paper string, seeds int, cost float64) arm {
		settings += " norm=layer monitor=roc_auc batch=64 shapes=4 enough=0 average=0.998"
		return arm{data: molhiv, name: name, model: "pfgnn", settings: settings, paper: paper, seeds: seeds, cost: cost, noSmoke: name != "pfgnn"}
	}
	return []labelled{
		{"PF-GNN", network("pfgnn", ours+" particles=2", paperFilter, 5, 100)},
		{bareRow, network("bare", ours+" depth=0 layers=4", paperPlain, 5, 60)},
		{slidesRow, network("slides", plain+" particles=2", paperFilter, 3, 180)},
		{"GIN", network("gin", plain+" depth=0 layers=4 backbone=gine", paperPlain, 3, 110)}, // OGB's GIN uses the bonds' features too
		{"GCN", network("gcn", plain+" depth=0 layers=4 backbone=gcn", paperPlain, 3, 110)},
		{"PNA", network("pna", plain+" depth=0 layers=4 backbone=pna", paperPlain, 3, 380)},
		{"Forest", arm{data: molhiv, name: "forest", model: "forest", seeds: 3, cost: 60, noSmoke: true}},
	}
}

// qm9Rows are alike. The last two have no shells, and so know no distances but the bonds' lengths.
func qm9Rows() []labelled {
	const (
		ours  = "shells=10"
		plain = "preset=slides"
	)
	network := func(name, settings, paper string, cost float64) arm {
		settings += " width=64 norm=none batch=64 enough=0 weight_decay=0.02 average=0.999 epochs=14 every=2"
		return arm{data: qm9, name: name, model: "pfgnn", settings: settings, paper: paper, cost: cost, noSmoke: name != "pfgnn"}
	}
	return []labelled{
		{"PF-GNN", network("pfgnn", ours+" layers=3 particles=2 draws=2", paperFilter, 1300)},
		{bareRow, network("bare", ours+" depth=0 layers=6", paperPlain, 800)},
		{slidesRow, network("slides", plain+" layers=3 particles=2 draws=2", paperFilter, 800)},
		{"GINE-ε", network("gine", plain+" depth=0 layers=6", paperPlain, 500)},
	}
}

var molecules = experiment{
	name: "molecules",
	arms: each(slices.Concat(molhivRows(), qm9Rows()), func(row labelled) arm { return row.arm }),
	tables: func(r *Results) []Table {
		return []Table{
			r.moleculeTable(molhivRows(), "ROC-AUC on ogbg-molhiv, in percent",
				"The scaffold split. ± is the deviation over the seeds: five in the first two rows, and three in the others. Graphormer is pre-trained."),
			r.moleculeTable(qm9Rows(), "Mean absolute error on QM9", "The mean over 12 targets, each in units of its deviation over the training graphs. One seed."),
		}
	},
}

// moleculeTable has the rows that we run, and then those that we only quote.
func (r *Results) moleculeTable(rows []labelled, title, note string) Table {
	t, data := Table{Title: title, Header: []string{"Model", "Ours", "Published", "Difference", "Ours on validation"}, Note: note}, rows[0].arm.data
	for _, row := range rows {
		s := r.scores(row.arm, plainTest)
		s.folds = s.runs // there is one split, so the deviation is over the seeds
		t.Rows = append(t.Rows, slices.Concat([]string{row.label}, s.beside(published("molecules", data, row.label)), []string{r.onValidation(row.arm, s)}))
	}
	for _, p := range publishedFigures() {
		if p.table == "molecules" && p.data == data && !slices.ContainsFunc(rows, func(row labelled) bool { return row.label == p.row }) {
			t.Rows = append(t.Rows, []string{p.row, "", p.String(), "", ""})
		}
	}
	return t
}

// onValidation gives the table's measure for an arm's selected checkpoints, once all its runs are recorded. A forest has none.
// s holds the arm's test scores, whose digits and marks it takes.
func (r *Results) onValidation(a arm, s scores) string {
	s.runs = nil
	for _, record := range r.records(a) {
		switch point := learn.Selected(record.Curve); {
		case record.Curve == nil:
		case a.data == molhiv:
			s.runs = append(s.runs, 100*point.ValidScore)
		default: // the loss is the error in deviations
			s.runs = append(s.runs, point.ValidLoss)
		}
	}
	if s.folds = s.runs; !s.complete() {
		return ""
	}
	return s.String()
}
