// Command gpdemo fits Gaussian processes to data files, and predicts from them.
//
// It turns flags and tables into calls of the library, and the results into
// reports; the mathematics is all in the library. Each command has a file of
// its name. Run "gpdemo demo" to see it work, or "gpdemo --help".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	_ "time/tzdata" // so that --time-zone knows its names on every system

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Exit codes.
const (
	exitOK = iota
	exitFailure
	exitUsage
)

func main() {
	// A reader that stops early, such as head, must not end the work on files.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(run(interruptible(os.Stderr), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "gpdemo",
		Short: "Gaussian-process regression on data files",
		Long: `gpdemo fits Gaussian processes to data files, and predicts with error bars.

Results go to standard output, and warnings to standard error. A file named -
is standard input. The exit code is 0, or 1 for a failure, or 2 for wrong usage.`,
		Example: `  gpdemo demo
  gpdemo forecast sales.csv --ahead 12 --plot forecast.png
  gpdemo fit sales.csv -o model.json --plot fit.png
  gpdemo predict model.json --ahead 12`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newDemoCommand(), newForecastCommand(), newSuggestCommand(), newFitCommand(), newPredictCommand(), newUpdateCommand(), newCompareCommand(),
		newEffectsCommand(), newKernelsCommand(), newEquivalenceCommand(), newExploreCommand(), newFiguresCommand())
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(readInDecimal)
	}
	return root
}

// run carries out a command line and returns the exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = aCommand
	parsed := false
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		parsed = true
		limitHeap(cmd)
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1)) // back to what it is now

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case unlessUnread(err) == nil:
		return exitOK
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, interrupted)
		return exitFailure
	}
	fmt.Fprintln(stderr, "gpdemo:", safetext.Block(strings.TrimSpace(explain(err))))
	if !parsed || errors.Is(err, gp.ErrSetting) {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}

// usagef returns a fault in the command line itself.
func usagef(format string, args ...any) error { return fault.Errorf(gp.ErrSetting, format, args...) }

// arguments accepts the arguments named, of which those in brackets are optional.
func arguments(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) > len(names) {
			return fmt.Errorf("unexpected argument %s: put quotes around values that contain spaces", safetext.Quote(args[len(names)]))
		}
		if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
			return fmt.Errorf("the argument %s is missing", names[len(args)])
		}
		return nil
	}
}

// aCommand accepts the name of a command, or nothing.
func aCommand(cmd *cobra.Command, args []string) error {
	_, rest, err := cmd.Root().Find(args)
	if err != nil {
		return err
	}
	return arguments()(cmd, rest)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
