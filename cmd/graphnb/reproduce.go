package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/graphnb/graphnb/bench"
)

func init() { commands = append(commands, reproduceCommand) }

type reproduceReport struct {
	Profile bench.Profile  `json:"profile"`
	Tables  []bench.Table  `json:"tables"`
	Figures []bench.Figure `json:"figures"`
}

func reproduceCommand() *cobra.Command {
	var (
		options          bench.Options
		shard            string
		jobs             uint8
		recorded, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "reproduce [EXPERIMENT...]",
		Short: "Run the papers' experiments that are not yet recorded, and print their tables",
		Long:  "Run the papers' experiments that are not yet recorded, and print their tables.\nThe experiments are " + strings.Join(bench.Experiments(), ", ") + ".",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.Experiments, options.Jobs, options.Progress = args, int(jobs), cmd.ErrOrStderr()
			if options.Shard, options.Shards, err = parseShard(shard); err != nil {
				return usageError{err}
			}
			if err := options.Check(); err != nil {
				return usageError{err}
			}
			var results *bench.Results
			var fault error // of some runs; the others still make tables
			if recorded {
				results, err = bench.Recorded()
			} else if fault = bench.Reproduce(cmd.Context(), options); cmd.Context().Err() != nil {
				return fault
			} else if results, err = bench.Open(options.Dir, options.Profile); fault != nil && err != nil {
				return fault
			}
			if err != nil {
				return err
			}
			report := reproduceReport{Profile: options.Profile}
			report.Tables, _ = results.Tables(args...) // the names are checked
			report.Figures, _ = results.Figures(args...)
			if asJSON {
				return errors.Join(fault, printJSON(cmd, report))
			}
			return errors.Join(fault, report.print(cmd.OutOrStdout()))
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.Profile), "profile", "cpu", "the size of the runs: smoke, cpu or paper")
	flags.StringVar(&options.Dir, "results", "results", "the `folder` of the records")
	flags.StringVar(&options.Only, "only", "", "do only the runs whose record's path holds this `text`, such as PROTEINS/gin")
	flags.StringVar(&shard, "shard", "", "do only part `I/N` of the runs, with I from 1 to N")
	flags.Uint8Var(&jobs, "jobs", 0, "the `number` of runs at once, each on one core; 1 gives all cores to one (default a run a core, or 1 under paper)")
	flags.BoolVar(&recorded, "recorded", false, "run nothing, and print the results that come with graphnb")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	for _, other := range []string{"profile", "results", "only", "shard", "jobs"} {
		cmd.MarkFlagsMutuallyExclusive("recorded", other)
	}
	return cmd
}

func parseShard(text string) (number, count int, err error) {
	if text == "" {
		return 0, 0, nil
	}
	before, after, _ := strings.Cut(text, "/")
	number, err1 := strconv.Atoi(before)
	count, err2 := strconv.Atoi(after)
	if err1 != nil || err2 != nil || count < 1 {
		return 0, 0, fmt.Errorf("--shard must be like 1/4, not %q", text)
	}
	return number, count, nil
}

func (r reproduceReport) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	for _, t := range r.Tables {
		fmt.Fprintf(table, "%s\n\n%s\n", t.Title, strings.Join(t.Header, "\t"))
		for _, row := range t.Rows {
			fmt.Fprintln(table, strings.Join(row, "\t"))
		}
		fmt.Fprintf(table, "%s\n\n", t.Note)
	}
	for _, f := range r.Figures {
		if f.Groups != nil { // bars repeat a table
			continue
		}
		fmt.Fprintf(table, "%s: %s by %s\n", f.Title, f.Y, f.X)
		if len(f.Lines) == 0 {
			fmt.Fprintln(table, "not run")
		}
		for _, line := range f.Lines {
			fmt.Fprint(table, line.Name, "\t")
			for i, x := range line.X {
				fmt.Fprintf(table, "%g: %.1f  ", x, line.Y[i])
			}
			fmt.Fprintln(table)
		}
		fmt.Fprintln(table)
	}
	if r.Profile == bench.Smoke {
		fmt.Fprintln(table, "These are smoke runs, whose figures mean nothing.")
	}
	return table.Flush()
}
