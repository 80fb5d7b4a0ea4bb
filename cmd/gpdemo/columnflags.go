package main

import (
	"github.com/spf13/cobra"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
)

// numberFlags pick the inputs and the target of a command that takes only numbers and dates.
type numberFlags struct {
	fileFlags
	x []string
	y string
}

func (f *numberFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.x, "x", nil, "input `COLUMNS`, by name or position: A,B (default: the other numbers and dates)")
	flags.StringVar(&f.y, "y", "", "the `COLUMN` to predict (default: the last)")
	f.fileFlags.register(cmd)
}

// load returns the complete rows of a file, and prints the warnings about them.
func (f *numberFlags) load(cmd *cobra.Command, path string) (gp.Data, frame.Summary, error) {
	data, err := f.frame(cmd, path, true)
	if err != nil {
		return gp.Data{}, frame.Summary{}, err
	}
	d, summary, warnings, err := columns.Numbers(data, f.x, f.y)
	warn(cmd, warnings...)
	return d, summary, err
}
