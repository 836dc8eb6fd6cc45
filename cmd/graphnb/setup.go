package main

import (
	"fmt"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/notebooks/kernel"
)

func init() { commands = append(commands, setupCommand) }

func setupCommand() *cobra.Command {
	var cuda bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install GoNB, gopls, JupyterLab and XLA, and print the back end, versions and folders",
		Long: `Install what notebooks need under GRAPHNB_HOME, and print the back end, the
versions and the folders. It needs Go, a C compiler and Python 3.11 or later.
The commands lab and run do the same by themselves.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cuda {
				if err := backend.InstallCUDA(cmd.Context(), cmd.ErrOrStderr()); err != nil {
					return err
				}
			}
			k, err := kernel.Setup(cmd.Context(), cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			if err := k.InstallCompletion(cmd.Context()); err != nil {
				return err
			}
			b, err := backend.Open(cmd.Context(), func(message string) { cmd.PrintErrln("warning:", message) })
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintf(table, "Back end\t%s (%s)\n", b.Name(), b.Description())
			for _, name := range slices.Sorted(maps.Keys(k.Versions)) {
				fmt.Fprintf(table, "%s\t%s\n", name, k.Versions[name])
			}
			fmt.Fprintf(table, "Home\t%s\nSource\t%s\n", k.Home, k.Module)
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&cuda, "cuda", false, "also install XLA's plugin for CUDA, even if this machine has no GPU")
	return cmd
}
