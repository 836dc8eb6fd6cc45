package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/graphnb/graphnb/bench"
	"github.com/graphnb/graphnb/notebooks/show"
)

// Rerun trains and tests the run of a name on a data set, at seed 0 and on the first fold. It displays its
// scores beside those in recorded, and its validation curve.
//
// The profile is GRAPHNB_PROFILE, or else cpu. The record goes to runs/results, so a second call only displays it.
// A failed run is returned and not printed.
func Rerun(ctx context.Context, recorded *bench.Results, data, name string) error {
	o := bench.Options{
		Dir: "runs/results", Profile: cmp.Or(bench.Profile(os.Getenv("GRAPHNB_PROFILE")), bench.CPU),
		Only: fmt.Sprintf("/%s/%s.seed0.fold0.", data, name), Jobs: 1,
	}
	if err := bench.Reproduce(ctx, o); err != nil {
		return err
	}
	results, err := bench.Open(o.Dir, o.Profile)
	if err != nil {
		return err
	}
	live := firstRun(results, data, name)
	if live == nil || live.Tests == nil {
		return fmt.Errorf("%s on %s trains nothing", name, data)
	}
	header := []string{"Run"}
	for _, t := range live.Tests {
		header = append(header, "Score, "+t.Name)
	}
	row := func(label string, r *bench.Record) []any {
		cells := []any{label}
		for _, t := range live.Tests {
			cells = append(cells, r.Score(t.Name))
		}
		return append(cells, r.Hardware)
	}
	rows := [][]any{row("live", live)}
	if then := firstRun(recorded, data, name); then != nil {
		rows = append(rows, row("recorded", then))
	}
	return errors.Join(show.Table(append(header, "Hardware"), rows), show.Curve(live.Curve))
}

func firstRun(results *bench.Results, data, name string) *bench.Record {
	records, _ := results.Records() // only an unknown experiment fails
	i := slices.IndexFunc(records, func(r *bench.Record) bool { return r.Data == data && r.Name == name && r.Seed == 0 && r.Fold == 0 })
	if i < 0 {
		return nil
	}
	return records[i]
}
