package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/format"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/learn"
)

func init() { commands = append(commands, cvCommand) }

type cvReport struct {
	Data    string       `json:"data"`
	Model   string       `json:"model"`
	Seed    uint64       `json:"seed"`
	Backend string       `json:"backend"`
	Metric  string       `json:"metric"`
	Mean    float64      `json:"mean"`
	Std     float64      `json:"std"`
	Folds   []foldReport `json:"folds"`

	CalibrationError float64 `json:"calibration_error,omitempty"` // over the test graphs of all folds together
}

type foldReport struct {
	Fold    int     `json:"fold"`
	Score   float64 `json:"score"`
	Seconds float64 `json:"seconds"`
	learn.Scores
	Selected learn.Point `json:"selected"` // the checkpoint, with its validation figures
}

func cvCommand() *cobra.Command {
	var (
		training trainingFlags
		splits   string
		chosen   []int
		jobs     uint8
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "cv DATA",
		Short: "Cross-validate a model, on the set's own folds where it has them",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			newModel, err := training.factory()
			if err != nil {
				return err
			}
			r := newReporter(cmd)
			defer r.clear()
			data, err := loadData(cmd, args[0], r)
			if err != nil {
				return err
			}
			folds, numbers, err := chooseFolds(data, splits, chosen)
			if err != nil {
				return err
			}
			device, err := backend.Open(cmd.Context(), r.warn)
			if err != nil {
				return err
			}
			result, err := learn.CrossValidate(cmd.Context(), newModel, folds, append(training.options(r), learn.Jobs(int(jobs)))...)
			if err != nil {
				return err
			}
			report := cvReport{data.Name, training.model, training.seed, device.Name(), result.Metric, result.Mean, result.Std, nil, 0}
			if reliability, err := learn.Calibration(result.Tested, result.Predictions); err == nil { // only classification has one
				report.CalibrationError = reliability.Error
			}
			for i, fold := range result.Folds {
				report.Folds = append(report.Folds, foldReport{numbers[i], fold.Score, fold.Seconds, fold.Scores, learn.Selected(fold.Model.Curve())})
			}
			if r.clear(); asJSON {
				return printJSON(cmd, report)
			}
			return report.print(cmd.OutOrStdout(), data.Task)
		},
	}
	training.addTo(cmd)
	cmd.Flags().StringVar(&splits, "splits", "", "a JSON `file` of folds, in the form of Errica et al.")
	cmd.Flags().IntSliceVar(&chosen, "folds", nil, "the folds to run, numbered from 0, such as 0,1 (default all)")
	cmd.Flags().Uint8Var(&jobs, "jobs", 0, "the `number` of folds at once, each on one core; 1 gives all cores to one (default a fold a core, up to 4)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// chooseFolds returns the chosen folds, or all, with their numbers.
func chooseFolds(data *graphs.Dataset, splits string, chosen []int) (folds []graphs.Fold, numbers []int, err error) {
	if splits != "" {
		if data.Splits, err = format.ReadSplits(splits); err != nil {
			return nil, nil, err
		}
	}
	all, err := data.Folds()
	if err != nil && splits != "" {
		return nil, nil, fmt.Errorf("%s: %w", splits, err)
	} else if err != nil {
		return nil, nil, err
	}
	for _, n := range chosen {
		if n < 0 || n >= len(all) {
			return nil, nil, usageError{fmt.Errorf("there is no fold %d: %s has folds 0 to %d", n, data.Name, len(all)-1)}
		}
	}
	for n, fold := range all {
		if len(chosen) == 0 || slices.Contains(chosen, n) {
			folds, numbers = append(folds, fold), append(numbers, n)
		}
	}
	return folds, numbers, nil
}

func (c cvReport) print(out io.Writer, task graphs.Task) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	further := func(format string, values ...any) { // what accuracy alone hides when classes are unbalanced
		if task == graphs.Classification {
			fmt.Fprintf(table, format, values...)
		}
	}
	fmt.Fprintf(table, "fold\t%s\t", c.Metric)
	further("balanced\troc_auc\t")
	fmt.Fprintln(table, "epoch\tseconds\t")
	var balanced, area float64 // means over the folds
	for _, f := range c.Folds {
		balanced, area = balanced+f.BalancedAccuracy/float64(len(c.Folds)), area+f.ROCAUC/float64(len(c.Folds))
		fmt.Fprintf(table, "%d\t%.4f\t", f.Fold, f.Score)
		further("%.4f\t%.4f\t", f.BalancedAccuracy, f.ROCAUC)
		fmt.Fprintf(table, "%d\t%.1f\t\n", f.Selected.Epoch, f.Seconds)
	}
	fmt.Fprintf(table, "%s on %s: %s %.4f ± %.4f", c.Model, c.Data, c.Metric, c.Mean, c.Std)
	further(", balanced %.4f, roc_auc %.4f, calibration error %.3f", balanced, area, c.CalibrationError)
	fmt.Fprintf(table, " (back end %s)\n", c.Backend)
	return table.Flush()
}
