package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphnb/graphnb/graphs/format"
	"github.com/graphnb/graphnb/learn"
)

func init() { commands = append(commands, generateCommand) }

func generateCommand() *cobra.Command {
	var (
		class   string
		count   int
		changes []string
		seed    uint64
	)
	cmd := &cobra.Command{
		Use:   "generate FILE --class LABEL --count N",
		Short: "Sample graphs of a class from a saved model, as graph6 lines",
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
			r := newReporter(cmd)
			defer r.clear()
			samples, err := sampler.Sample(cmd.Context(), class, count, append(r.options(), learn.Seed(seed))...)
			if err != nil {
				return err
			}
			r.clear()
			return format.WriteGraph6(cmd.OutOrStdout(), samples.Graphs)
		},
	}
	cmd.Flags().StringVar(&class, "class", "", "the `label` of the class")
	cmd.Flags().IntVar(&count, "count", 1, "how many graphs to sample")
	cmd.Flags().StringArrayVar(&changes, "set", nil, "a setting of the sampler as `key=value`, such as sampling=64; may be repeated")
	cmd.Flags().Uint64Var(&seed, "seed", 0, "fixes every random draw")
	_ = cmd.MarkFlagRequired("class") // fails only for a flag that does not exist
	return cmd
}
