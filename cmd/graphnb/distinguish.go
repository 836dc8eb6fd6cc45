package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/graphnb/graphnb/bench/baselines"
	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/learn"
	"github.com/graphnb/graphnb/pfgnn"
)

func init() { commands = append(commands, distinguishCommand) }

type distinguishReport struct {
	Data    string     `json:"data"`
	Model   string     `json:"model"`
	Seed    uint64     `json:"seed"`
	Rule    pfgnn.Rule `json:"rule"`
	Seconds float64    `json:"seconds"`
	pairCounts
	Categories []pairCounts `json:"categories,omitempty"` // where both graphs of every pair have one label
}

type pairCounts struct {
	Category        string  `json:"category,omitempty"`
	Pairs           int     `json:"pairs"`
	Distinguished   int     `json:"distinguished"`
	ControlFailures int     `json:"control_failures"`
	Refused         int     `json:"refused"`
	SmallestGap     float64 `json:"smallest_gap"`    // among the distinguished pairs
	LargestControl  float64 `json:"largest_control"` // between copies of one graph
}

func distinguishCommand() *cobra.Command {
	var (
		name    string
		changes []string
		seed    uint64
		asked   pfgnn.Test
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "distinguish DATA",
		Short: "Count the pairs of graphs that an untrained network tells apart, with a control",
		Long: "Count the pairs of graphs that an untrained network tells apart. A pair counts only if\n" +
			"the same test finds no difference between either graph and its own renumbered copies.\n\n" +
			"The default is pfgnn over all paths of depth 2; --set paths=sample is its particle filter.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			newModel, test, err := distinguisher(name, changes)
			if err != nil {
				return usageError{err}
			}
			test = pfgnn.Test{Consecutive: asked.Consecutive, Relabellings: asked.Relabellings,
				Rule: cmp.Or(asked.Rule, test.Rule), Tolerance: cmp.Or(asked.Tolerance, test.Tolerance)}
			if err := test.Check(); err != nil {
				return usageError{err}
			}
			r := newReporter(cmd)
			defer r.clear()
			data, err := loadData(cmd, args[0], r)
			if err != nil {
				return err
			}
			start, options := time.Now(), append(r.options(), learn.Seed(seed))
			model, err := newModel(data, options...)
			if err != nil {
				return err
			}
			pairs, err := pfgnn.Distinguish(cmd.Context(), model, data, test, options...)
			if err != nil {
				return err
			}
			report := distinguishReport{Data: data.Name, Model: name, Seed: seed, Rule: test.Rule, Seconds: time.Since(start).Seconds()}
			report.count(data, pairs)
			if r.clear(); asJSON {
				return printJSON(cmd, report)
			}
			return report.print(cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&asked.Consecutive, "pairs", false, "compare graphs 1 and 2, 3 and 4, ... rather than all pairs")
	flags.StringVar(&name, "model", "pfgnn", "the `name` of pfgnn, a baseline or another of pfgnn's backbones: "+strings.Join(distinguishers(), ", "))
	flags.StringArrayVar(&changes, "set", nil, "a setting of the model as `key=value`, such as backbone=gat; may be repeated")
	flags.Uint64Var(&seed, "seed", 0, "fixes the weights and every random draw")
	flags.StringVar((*string)(&asked.Rule), "rule", "", "gap, hotelling or brec (default hotelling if the model samples, and otherwise gap)")
	flags.IntVar(&asked.Relabellings, "relabellings", 0, "copies of each graph, and as many again for the control (default 1 for gap, and otherwise 32)")
	flags.Float64Var(&asked.Tolerance, "tolerance", 0, "smaller relative differences are rounding (default 1e-11, or 1e-4 for a baseline or with exact=false)")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// distinguishers returns the names that --model takes, sorted.
func distinguishers() []string {
	names := slices.Concat([]string{"pfgnn"}, baselines.Names(), pfgnn.Backbones())
	slices.Sort(names)
	return slices.Compact(names)
}

type embedderMaker func(*graphs.Dataset, ...learn.Option) (learn.Embedder, error)

// distinguisher checks a model's name and settings, and returns its maker and the test that suits it.
// A name that is both a baseline's and a backbone's means the baseline, as it does for the other commands.
func distinguisher(name string, changes []string) (embedderMaker, pfgnn.Test, error) {
	name = strings.ToLower(name)
	if err := settings.OneOf("model", name, distinguishers()...); err != nil {
		return nil, pfgnn.Test{}, err
	}
	if slices.Contains(baselines.Names(), name) {
		_, err := learn.New(name, changes...)
		return func(data *graphs.Dataset, options ...learn.Option) (learn.Embedder, error) {
			return baselines.Random(name, data, changes, options...)
		}, baselines.Test(name), err
	}
	config := pfgnn.IsomorphismConfig()
	if name != "pfgnn" {
		config.Backbone, config.Depth = name, 0
	}
	config, err := config.Set(changes...)
	return func(data *graphs.Dataset, options ...learn.Option) (learn.Embedder, error) {
		return pfgnn.Random(config, data, options...)
	}, pfgnn.New(config).Test(), err
}

func (d *distinguishReport) count(data *graphs.Dataset, pairs []pfgnn.Pair) {
	categorised := !slices.ContainsFunc(pairs, func(p pfgnn.Pair) bool {
		return data.Graphs[p.A].Label == "" || data.Graphs[p.A].Label != data.Graphs[p.B].Label
	})
	places := map[string]int{}
	for _, p := range pairs {
		if d.add(p); categorised {
			label := data.Graphs[p.A].Label
			if _, known := places[label]; !known {
				places[label], d.Categories = len(places), append(d.Categories, pairCounts{Category: label})
			}
			d.Categories[places[label]].add(p)
		}
	}
}

func (c *pairCounts) add(p pfgnn.Pair) {
	c.Pairs, c.LargestControl = c.Pairs+1, max(c.LargestControl, p.Control)
	switch p.Outcome {
	case pfgnn.Distinguished:
		c.Distinguished, c.SmallestGap = c.Distinguished+1, min(cmp.Or(c.SmallestGap, p.Gap), p.Gap)
	case pfgnn.ControlFailure:
		c.ControlFailures++
	case pfgnn.Refused:
		c.Refused++
	}
}

func (d distinguishReport) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "category\tpairs\tdistinguished\tcontrol failures\trefused\tsmallest gap\tlargest control\t")
	d.Category = "all"
	for _, c := range append(d.Categories, d.pairCounts) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%.1e\t%.1e\t\n", c.Category, c.Pairs, c.Distinguished, c.ControlFailures, c.Refused, c.SmallestGap, c.LargestControl)
	}
	fmt.Fprintf(table, "%s on %s: %d of %d pairs distinguished by rule %s, in %.0f s\n", d.Model, d.Data, d.Distinguished, d.Pairs, d.Rule, d.Seconds)
	return table.Flush()
}
