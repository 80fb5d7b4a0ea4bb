package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/score"
)

// outputSummary is one of several outputs, as JSON shows it.
type outputSummary struct {
	Name          string `json:"name"`
	Rows          int    `json:"rows"`
	NoiseVariance number `json:"noise_variance"`
	// Correlations are those of its function with each output's, in their order.
	Correlations []number `json:"correlations"`
	LeaveOneOut  *scores  `json:"leave_one_out,omitempty"`
	Holdout      *scores  `json:"holdout,omitempty"`
}

// summariseOutputs returns an entry for each of several outputs, or nil if there is one.
func (f *fitted) summariseOutputs() (all []outputSummary) {
	names := f.outputs()
	if names == nil {
		return nil
	}
	correlations := levels.Correlations(f.predictor)
	leaveOneOut := scoresByOutput(f.residuals, f.seen, names)
	for k, rows := range rowsByOutput(f.seen, len(names)) {
		s := outputSummary{Name: names[k], Rows: len(rows), LeaveOneOut: leaveOneOut[k]}
		if f.heldOut != nil {
			s.Holdout = f.heldOut.byOutput[k]
		}
		if noise := f.best.Model().Noise; noise != nil {
			s.NoiseVariance = number(noise.At(mat.Row(nil, rows[0], f.seen.X)))
		}
		for _, r := range correlations[k] {
			s.Correlations = append(s.Correlations, number(r))
		}
		all = append(all, s)
	}
	return all
}

// scoresByOutput scores the predictions m of d for each output. One without rows, or all if m is nil, get nil.
func scoresByOutput(m *gp.Marginals, d gp.Data, names []string) []*scores {
	all := make([]*scores, len(names))
	for k, rows := range rowsByOutput(d, len(names)) {
		if m != nil && len(rows) > 0 {
			all[k] = newScores(score.OfRows(m, d.Y, rows), m.Discrete)
		}
	}
	return all
}

// listScores adds a line for each output that has scores: their errors are in different units.
func listScores(r *report, label string, names []string, all []*scores) {
	for k, s := range all {
		if s != nil {
			r.field(label, "%s: %s", names[k], s)
			label = ""
		}
	}
}

// reportOutputs says how several outputs move together, and how well each is predicted.
func (f *fitted) reportOutputs(r *report) {
	names := f.outputs()
	leaveOneOut := scoresByOutput(f.residuals, f.seen, names)
	listScores(r, "Leave-one-out", names, leaveOneOut)
	if f.residuals != nil {
		r.field("", "each value is predicted knowing the other outputs of its row")
	}
	if f.heldOut != nil {
		listScores(r, "Held out", names, f.heldOut.byOutput)
	}
	r.gap()
	r.field("Together", "the correlations of the outputs' functions, without their noise")
	rows := [][]string{slices.Concat([]string{""}, names)}
	for k, correlations := range levels.Correlations(f.predictor) {
		row := []string{names[k]}
		for _, c := range correlations {
			row = append(row, fmt.Sprintf("%5.2f", c))
			if math.IsNaN(c) { // an output with no signal
				row[len(row)-1] = "    -"
			}
		}
		rows = append(rows, row)
	}
	r.table(rows)
}
