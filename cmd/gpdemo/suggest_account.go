package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/covary/experiment"
)

// describeRuns says what the runs have shown, and why the next were chosen.
func describeRuns(found *experiment.Report) *report {
	const mostListed = 8
	r := &report{}
	r.field("Runs", "%s: %s", found.Source, found.Tally())
	r.field("Inputs", "%s", joined(found.Space, ", "))
	r.leftOut(found.Summary)
	for _, goal := range found.Goals {
		if goal.Noise > 0 {
			r.field("Noise", "%s scatters by about %s around the model, so runs are judged by the model and not by their luck", goal.Name, twoDigits(float64(goal.Noise)))
		}
	}
	if len(found.Goals) > 1 && len(found.Best) > 0 {
		r.field("Front", "%s that no other beats on every goal", count(len(found.Best), "run"))
	}
	for i := range min(len(found.Best), mostListed) {
		best := found.Best[i*(len(found.Best)-1)/max(1, min(len(found.Best), mostListed)-1)] // spread along the front
		if r.field(map[bool]string{true: "Best run"}[len(found.Goals) == 1], "%s: %v at %v", best.Place, best.Results, best.Inputs); len(found.Goals) == 1 && found.Goals[0].Noise > 0 {
			r.field("", "without its noise, %v", best.Estimates[0])
		}
	}
	if found.Guess != nil {
		r.field("Best guess", "%s at %v", joined(found.Guess.Estimates, ", "), found.Guess.Inputs)
	}
	for i, next := range found.Next[:min(len(found.Next), mostListed)] {
		if i == 0 || !slices.ContainsFunc(found.Next[:i], func(s experiment.Suggestion) bool { return s.Why == next.Why && s.Reason == experiment.Fill }) {
			r.field(nextLabel(found.Next, i), "%s", next.Why)
		}
		if len(next.Estimates) > len(found.Goals) && !math.IsNaN(float64(next.Estimates[0].Mean)) {
			r.field("", "expect %s", joined(next.Estimates[len(found.Goals):], ", "))
		}
	}
	r.field("Outlook", "%s", found.Outlook.Text)
	return r
}

func nextLabel(all []experiment.Suggestion, i int) string {
	if len(all) == 1 || all[i].Reason == experiment.Fill {
		return "Next"
	}
	return fmt.Sprintf("Next %d of %d", i+1, len(all))
}

func joined[T fmt.Stringer](values []T, separator string) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, separator)
}
