package main

import (
	"fmt"

	"example.com/covary/internal/fault"
	"example.com/covary/optimize"
)

// handful is the most warnings of one kind that are shown one by one.
const handful = 5

// messages returns the text of the warnings, with rows named by their lines in the file.
func (d *dataset) messages(warnings []optimize.Warning) []string {
	return condensed(warnings, func(w optimize.Warning) string { return w.Naming(d.lineName) })
}

// messages returns the text of warnings that name no rows.
func messages(warnings []optimize.Warning) []string {
	return condensed(warnings, optimize.Warning.String)
}

// condensed lets the first warning of a kind stand for all, if there are more than a handful.
func condensed(warnings []optimize.Warning, text func(optimize.Warning) string) (lines []string) {
	counts, shown := map[optimize.WarningKind]int{}, map[optimize.WarningKind]bool{}
	for _, w := range warnings {
		counts[w.Kind]++
	}
	for _, w := range warnings {
		switch {
		case counts[w.Kind] <= handful || w.Kind == fault.Reading:
			lines = append(lines, text(w))
		case !shown[w.Kind]:
			lines = append(lines, fmt.Sprintf("%s (and %d more warnings of this kind)", text(w), counts[w.Kind]-1))
		}
		shown[w.Kind] = true
	}
	return lines
}
