package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/graphnb/graphnb/graphs/format"
	"github.com/graphnb/graphnb/learn"
)

func init() { commands = append(commands, generateCommand) }

func generateCommand() *cobra.Command {
	var (
		class, out string
		count      int
		changes    []string
		seed       uint64
	)
	cmd := &cobra.Command{
		Use:   "generate FILE --class LABEL --count N",
		Short: "Sample graphs of a class from a saved model, as graph6 lines or into a file that keeps their labels",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if count < 1 {
				return usageError{fmt.Errorf("--count must be at least 1, not %d", count)}
			}
			model, err := learn.Load(args[0])
			if err != nil {
				return err
			}
			if model, err = adjust(model, changes); err != nil {
				return err
			}
			sampler, ok := model.(learn.Sampler)
			if !ok {
				return fmt.Errorf("the model in %s cannot generate graphs: gdc can", args[0])
			}
			if cmd.Flags().Changed("out") {
				if err := checkSampleFile(out, args[0]); err != nil {
					return err
				}
			}
			r := newReporter(cmd)
			defer r.clear()
			samples, err := sampler.Sample(cmd.Context(), class, count, append(r.options(), learn.Seed(seed))...)
			if err != nil {
				return err
			}
			r.clear()
			hasFeatures := len(samples.NodeColumns.Labels)+len(samples.NodeColumns.Attributes)+len(samples.EdgeColumns.Labels) > 0
			if hasFeatures && (out == "" || graph6Ending.MatchString(out)) {
				learn.Resolve(r.options()...).Warn("graph6 has no room for the samples' node and edge features: --out FILE.json or --out FOLDER keeps them")
			}
			if out != "" {
				return format.Write(out, samples)
			}
			return format.WriteGraph6(cmd.OutOrStdout(), samples.Graphs)
		},
	}
	cmd.Flags().StringVar(&class, "class", "", "the `label` of the class")
	cmd.Flags().StringVar(&out, "out", "", "write to this `file`, in the format of its ending: .json, .csv, .tsv or .g6, or none for a folder of tables")
	cmd.Flags().IntVar(&count, "count", 1, "how many graphs to sample")
	cmd.Flags().StringArrayVar(&changes, "set", nil, "a setting of the sampler as `key=value`, such as sampling=64; may be repeated")
	cmd.Flags().Uint64Var(&seed, "seed", 0, "fixes every random draw")
	_ = cmd.MarkFlagRequired("class") // fails only for a flag that does not exist
	return cmd
}

var (
	graph6Ending = regexp.MustCompile(`(?i)\.(g6|graph6)(\.gz)?$`)
	otherEnding  = regexp.MustCompile(`(?i)\.(json|csv|tsv)(\.gz)?$`)
)

// checkSampleFile reports, before any sampling, why [format.Write] could not or must not write to path.
func checkSampleFile(path, model string) error {
	if info, err := os.Stat(path); path != "" && (err == nil && info.IsDir() || filepath.Ext(path) == "") {
		return spareInputs("--out", path, []string{model})
	}
	if path != "" && !graph6Ending.MatchString(path) && !otherEnding.MatchString(path) {
		return usageError{fmt.Errorf("--out must end in .json, .csv, .tsv or .g6, or name a folder, and %s does not", path)}
	}
	return checkOutput("--out", path, model)
}
