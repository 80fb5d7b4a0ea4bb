package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/covary/experiment"
	"example.com/covary/internal/files/safetext"
)

// mostListed is how many runs of a front or a batch are described.
const mostListed = 8

// describeRuns says what the runs have shown, and why the next were chosen.
func describeRuns(found *experiment.Report) *report {
	r := &report{}
	r.field("Runs", "%s: %s", found.Source, found.Tally())
	r.field("Inputs", "%s", joined(found.Space))
	r.leftOut(found.Summary)
	for _, goal := range found.Goals {
		if goal.Noise > 0 {
			r.field("Noise", "%s seems to scatter by about %s, so runs are judged by the model and not by their luck", goal.Name, twoDigits(float64(goal.Noise)))
		}
	}
	r.bestRuns(found)
	if found.Guess != nil {
		r.field("Best guess", "%s at %v", joined(found.Guess.Estimates), found.Guess.Inputs)
	}
	for i, next := range found.Next[:min(len(found.Next), mostListed)] {
		if i == 0 || !slices.ContainsFunc(found.Next[:i], func(s experiment.Suggestion) bool { return s.Why == next.Why && s.Reason == experiment.Fill }) {
			r.field(nextLabel(found.Next, i), "%s", next.Why)
		}
		if len(next.Estimates) > len(found.Goals) && !math.IsNaN(float64(next.Estimates[0].Mean)) {
			r.field("", "expect %s", joined(next.Estimates[len(found.Goals):]))
		}
	}
	r.field("Outlook", "%s", found.Outlook.Text)
	return r
}

func (r *report) bestRuns(found *experiment.Report) {
	best := found.Best
	describe := func(label string, run experiment.Run) {
		r.field(label, "%s: %v at %v", run.Place, run.Results, run.Inputs)
	}
	switch {
	case len(best) == 0:
	case len(found.Goals) == 1:
		describe("Best run", best[0])
		if found.Goals[0].Noise > 0 {
			r.field("", "without its noise, %v", best[0].Estimates[0])
		}
	default:
		listed, more := min(len(best), mostListed), ""
		if listed < len(best) {
			more = "; these span them, and --json has all"
		}
		r.field("Front", "%s that no other beats on every goal%s", safetext.Count(len(best), "run"), more)
		for i := range listed {
			describe("", best[i*(len(best)-1)/max(1, listed-1)])
		}
	}
}

func nextLabel(all []experiment.Suggestion, i int) string {
	if len(all) == 1 || all[i].Reason == experiment.Fill {
		return "Next"
	}
	return fmt.Sprintf("Next %d of %d", i+1, len(all))
}

func joined[T fmt.Stringer](values []T) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, ", ")
}
