package main

import (
	"fmt"
	"math"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/graphnb/graphnb/notebooks/kernel"
)

func init() { commands = append(commands, labCommand) }

func labCommand() *cobra.Command {
	var (
		ip        net.IP
		port      int
		noBrowser bool
	)
	command := &cobra.Command{
		Use:   "lab [FOLDER]",
		Short: "Open JupyterLab on the notebooks",
		Long: `Set up what is missing, open JupyterLab and print its address. It listens on
the loopback interface unless --ip names another, and always behind a token.

FOLDER defaults to the checkout's notebooks. Away from a checkout they are copied
to ./graphnb-notebooks, where your edits are never overwritten.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if port < 0 || port > math.MaxUint16 {
				return usageError{fmt.Errorf("--port %d is not between 1 and %d", port, math.MaxUint16)}
			}
			k, err := kernel.Setup(cmd.Context(), cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			if err := k.InstallCompletion(cmd.Context()); err != nil {
				return err
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			var dir string
			if len(args) > 0 {
				dir = args[0]
			} else if dir, err = kernel.Notebooks(); err != nil {
				return err
			}
			return k.Lab(cmd.Context(), dir, kernel.LabOptions{
				IP:      ip,
				Port:    port,
				Browser: !noBrowser,
				Command: self,
				Ready:   func(url string) { fmt.Fprintln(cmd.OutOrStdout(), url) },
			})
		},
	}
	command.Flags().IPVar(&ip, "ip", nil, "the `address` to listen on, such as 0.0.0.0 in a container (default: 127.0.0.1)")
	command.Flags().IntVar(&port, "port", 0, "the port to listen on (default: the first free one from 8888)")
	command.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address")
	return command
}
