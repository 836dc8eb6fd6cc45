// Package report displays the papers' tables and figures in a notebook, and repeats single runs.
//
// It stands apart from [show] so that other cells need not link every model and record. As there,
// a call that cannot display its input says why on standard error, and also returns the error.
package report

import (
	"errors"

	"github.com/graphnb/graphnb/bench"
	"github.com/graphnb/graphnb/notebooks/show"
)

// Tables displays each table with its title and its note.
func Tables(tables ...bench.Table) (err error) {
	for _, t := range tables {
		err = errors.Join(err, show.Table(t.Header, t.Rows, show.Title(t.Title), show.Note(t.Note)))
	}
	return err
}

// Figure draws f by [show.Bars] if it has groups, and otherwise by [show.Lines], with these further options.
func Figure(f bench.Figure, options ...show.Option) error {
	if len(f.Lines) == 0 {
		return show.Table(nil, [][]string{{"not run"}}, show.Title(f.Title))
	}
	var series []show.Series
	for _, line := range f.Lines {
		series = append(series, show.Series(line))
	}
	options = append([]show.Option{show.Title(f.Title), show.Axes(f.X, f.Y)}, options...)
	if f.Groups != nil {
		return show.Bars(f.Groups, series, options...)
	}
	return show.Lines(series, options...)
}
