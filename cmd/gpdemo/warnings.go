package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// handful is the most warnings of one kind that are shown one by one.
const handful = 5

// warn prints warnings to standard error. The first of a kind stands for all, if there are more than a handful.
func warn(cmd *cobra.Command, warnings ...gp.Warning) {
	counts, shown := map[gp.WarningKind]int{}, map[gp.WarningKind]bool{}
	for _, w := range warnings {
		counts[w.Kind]++
	}
	for _, w := range warnings {
		switch {
		case counts[w.Kind] <= handful || w.Kind == fault.Reading:
			warnf(cmd, "%s", say(w))
		case !shown[w.Kind]:
			warnf(cmd, "%s (and %d more warnings of this kind)", say(w), counts[w.Kind]-1)
		}
		shown[w.Kind] = true
	}
}

// warnf prints a warning of the command's own.
func warnf(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), "warning:", safetext.Line(fmt.Sprintf(format, args...)))
}
