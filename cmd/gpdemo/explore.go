package main

import (
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"example.com/covary/cmd/gpdemo/internal/explore"
	"example.com/covary/tabular"
)

type exploreCommand struct {
	port      uint16
	maxMemory byteSize
}

func newExploreCommand() *cobra.Command {
	var c exploreCommand
	cmd := &cobra.Command{
		Use:   "explore [MODEL]",
		Short: "Serve a page on which to move points, or a model's inputs",
		Long: `Serves one page to this machine alone, until Ctrl-C. Without MODEL it shows weight
space and function space side by side, as you drag the points. With one it has a
control for each input, the prediction, and a slice through each input.`,
		Example: `  gpdemo explore
  gpdemo explore model.json --port 8080`,
		Args: arguments("[MODEL]"),
		RunE: c.run,
	}
	cmd.Flags().Uint16Var(&c.port, "port", 0, "the `PORT` on 127.0.0.1 (default: a free one)")
	c.maxMemory.register(cmd)
	return cmd
}

func (c *exploreCommand) run(cmd *cobra.Command, args []string) (err error) {
	var model *tabular.Model
	if len(args) > 0 {
		if model, err = loadModel(cmd, args[0], c.maxMemory); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(int(c.port)))
	if err != nil {
		return fmt.Errorf("%w: choose another --port, or leave it out", err)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "http://%s/\n", listener.Addr())
	fmt.Fprintln(cmd.ErrOrStderr(), "Open that address in a browser. Ctrl-C stops.")
	commit(cmd.Context())
	return explore.Serve(cmd.Context(), listener, model)
}
