package main

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"example.com/covary/frame"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/internal/files/safetext"
)

// checkOutputPaths makes sure, before any long work, that each output can be written
// and would overwrite neither an input nor another output. Empty paths are
// outputs that were not asked for.
func checkOutputPaths(cmd *cobra.Command, inputs []string, outputs ...string) error {
	outputs = slices.DeleteFunc(slices.Clone(outputs), func(path string) bool { return path == "" })
	for i, path := range outputs {
		if path == "-" {
			return usagef("an output file cannot be -, since the results go to standard output: name a file")
		}
		for _, input := range inputs {
			if outfile.Same(path, input) || input == "-" && isRedirected(cmd.InOrStdin(), path) {
				return usagef("%s is an input, and would be overwritten: choose another name for the output", path)
			}
		}
		if isRedirected(cmd.OutOrStdout(), path) || slices.ContainsFunc(outputs[:i], func(other string) bool { return outfile.Same(path, other) }) {
			return usagef("%s is named for two outputs: give each its own file", path)
		}
		if _, err := os.Stat(path); err == nil && isModelOutput(cmd, path) && dataSuffix.MatchString(path) {
			return usagef("%s looks like a data file, and the model would overwrite it: choose a name such as model.json", path)
		}
		if err := outfile.Check(path); err != nil {
			return err
		}
	}
	return nil
}

var dataSuffix = regexp.MustCompile(`(?i)\.(csv|tsv|xlsx|parquet)(\.gz)?$`)

func isModelOutput(cmd *cobra.Command, path string) bool {
	flag := cmd.Flags().Lookup("output")
	return flag != nil && flag.Value.String() == path
}

// isRedirected reports whether a standard stream is the file at path.
func isRedirected(stream any, path string) bool {
	f, ok := stream.(*os.File)
	if !ok {
		return false
	}
	open, errOpen := f.Stat()
	named, errNamed := os.Stat(path)
	return errOpen == nil && errNamed == nil && named.Mode().IsRegular() && os.SameFile(open, named)
}

// printJSON prints one object to standard output.
func printJSON(cmd *cobra.Command, object any) error {
	respell(reflect.ValueOf(object))
	text, err := json.MarshalIndent(object, "", "  ")
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), safetext.JSON(string(text)))
	}
	return unlessUnread(err)
}

// unlessUnread drops the error of a write to standard output whose reader has
// stopped, as head does. That is the reader's choice, and no failure.
func unlessUnread(err error) error {
	if outfile.IsClosedPipe(err) {
		return nil
	}
	return err
}

// number is a float64 that is null in JSON where it is not finite.
type number = frame.Float
