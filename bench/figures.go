package bench

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// The figures and section 6 of the diffusion paper, all on IMDB-BINARY.

const figureFolds = 3

func onFigureFolds(a arm) arm {
	a.folds = figureFolds
	return a
}

func permuted(objective string) arm { return onFigureFolds(paperMethod(imdb, objective, approx)) }

// unpermuted keeps the input's order in prediction too, and so only draws the noise anew, as in the paper's A.2.1.
func unpermuted(objective string) arm {
	a := permuted(objective)
	a.name, a.settings, a.keep = "unpermuted-"+objective, a.settings+" order=none", false
	return a
}

// selection times the scoring of one checkpoint: with the orders of a validation, and with the ODE.
func selection() arm {
	a := permuted("clf")
	a.name, a.keep, a.cost = "selection", false, 60
	a.tests = []test{{name: "loss", settings: "orders=4", timed: true}, {name: "ode", settings: "inference=exact orders=1", timed: true}}
	return a
}

var figures = experiment{
	name: "figures",
	arms: slices.Concat(each(paperArms([]string{imdb}), onFigureFolds), each(objectives, unpermuted), []arm{selection()}),
	figures: func(r *Results) []Figure {
		return []Figure{r.curves(3, "clf"), r.byOrders(4, approx), r.curves(5, "den"), r.curves(6, "sum"), r.byOrders(7, exact)}
	},
	tables: func(r *Results) []Table {
		points := r.designs(imdb, onFigureFolds)
		points.Title = "Points of Figures 4 and 7: accuracy on " + imdb + ", in percent"
		points.Note = "Ours are over the first three folds, and the published ones over all ten. ± is the deviation over those folds."
		return []Table{points, r.speedUp()}
	},
}

func (r *Results) speedUp() Table {
	var loss, ode []float64
	records, wanted := r.records(selection()), len(selection().runs(r.profile))
	for _, record := range records {
		loss, ode = append(loss, record.test("loss").Seconds), append(ode, record.test("ode").Seconds)
	}
	row := []string{"", "", notRun(len(records), wanted), published("section6", imdb, "speed-up").String()}
	if len(records) == wanted {
		l, o := stat.Mean(loss, nil), stat.Mean(ode, nil)
		marks, _ := r.caveatsOf(selection())
		row[0], row[1], row[2] = fmt.Sprintf("%.2f", l), fmt.Sprintf("%.1f", o), fmt.Sprintf("%.0f", o/l)+marks
	}
	return Table{
		Title:  "Section 6: scoring one checkpoint on the validation graphs",
		Header: []string{"By L_CLF, s", "By the ODE, s", "Speed-up", "Published"}, Rows: [][]string{row},
		Note: "Four orders by L_CLF, as validation takes, and one by the ODE; whole graphs, compiling apart.",
	}
}

// curves is the mean validation accuracy during training, as far as every fold went.
func (r *Results) curves(number int, objective string) Figure {
	f := Figure{Title: fmt.Sprintf("Figure %d: training by %s", number, lossName(objective)), X: "epoch", Y: "validation accuracy, %"}
	for i, a := range []arm{permuted(objective), unpermuted(objective)} {
		_, words := r.caveatsOf(a)
		line, records := Line{Name: []string{"with permutations", "without"}[i] + words}, r.records(a)
		if len(records) < len(a.runs(r.profile)) {
			continue
		}
		shortest := slices.MinFunc(records, func(a, b *Record) int { return len(a.Curve) - len(b.Curve) })
		for at, point := range shortest.Curve {
			sum := 0.0
			for _, record := range records {
				sum += record.Curve[at].ValidScore
			}
			line.X, line.Y = append(line.X, float64(point.Epoch)), append(line.Y, 100*sum/float64(len(records)))
		}
		f.Lines = append(f.Lines, line)
	}
	return f
}

func (r *Results) byOrders(number int, t test) Figure {
	f := Figure{Title: fmt.Sprintf("Figure %d: %s inference", number, t.name), X: "permutations", Y: "test accuracy, %"}
	for _, objective := range objectives {
		if line := r.overOrders(lossName(objective), onFigureFolds(paperMethod(imdb, objective, t)), t); line.X != nil {
			f.Lines = append(f.Lines, line)
		}
	}
	return f
}

// overOrders is an arm's accuracy at each of a test's numbers of orders.
func (r *Results) overOrders(name string, a arm, t test) Line {
	_, words := r.caveatsOf(a)
	line := Line{Name: name + words}
	for _, orders := range t.orders {
		if s := r.scores(a, t.at(orders)); s.complete() {
			line.X, line.Y = append(line.X, float64(orders)), append(line.Y, s.mean())
		}
	}
	return line
}
