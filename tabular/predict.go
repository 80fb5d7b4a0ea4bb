package tabular

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/optimize"
)

// Predictions has a distribution for each row of a frame, in its order. With
// several outputs, each row has one for each output in turn.
type Predictions struct {
	*gp.Marginals
	// X holds the points as the model's Predictor takes them.
	X mat.Matrix
	// Warnings are the doubts about the points: new levels, missing inputs, or distance from the data.
	Warnings []gp.Warning
	// Model is the one that made them.
	Model *Model

	at *dataset // its Y is NaN where a row cannot be scored
}

// Predict predicts every row of a frame that has the model's inputs, matched by name. A
// row with an empty input gets a wider interval. The frame may have other columns too; if
// one is the target, [Predictions.Table] says how surprising its values are.
func (m *Model) Predict(ctx context.Context, rows *frame.Frame) (*Predictions, error) {
	e, err := m.match(rows)
	if err != nil {
		return nil, err
	}
	outputs := m.only
	if outputs == nil {
		outputs = points.UpTo(len(e.y))
	}
	d := e.gather(points.UpTo(rows.Len()), outputs, true, m.filler(e))
	p := &Predictions{X: d.X, Model: m, at: d}
	if p.Marginals, err = d.predict(ctx, m.Predictor); err != nil {
		return nil, d.locate(err, 0)
	}
	for _, note := range d.Summary(rows, 0, e.roles.companion).Notes {
		p.Warnings = append(p.Warnings, fault.Warn(fault.Reading, "%s: %v", rows.Source(), note))
	}
	p.Warnings = slices.Concat(p.Warnings, e.Warnings, d.warnOfGaps(), d.withoutCompanion(), m.warnOfReach(e), m.warnOfLimits(p.Mean))
	if unknown := m.unknownClasses(e); unknown != "" {
		p.Warnings = append(p.Warnings, fault.Warn(NewLevel, "%s, so gives it no chance", unknown))
	}
	doubts, err := optimize.DiagnosePredictions(ctx, m.Predictor, p.X, p.Marginals)
	p.Warnings = append(p.Warnings, doubts...)
	return p, err
}

func (d *dataset) warnOfGaps() []gp.Warning {
	var rows []int
	var names []string
	for _, row := range d.gaps {
		rows = append(rows, d.origin[row.Index])
		for _, gap := range row.Gaps {
			if name := d.Inputs[gap.Column].Name; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if rows = slices.Compact(rows); len(rows) == 0 {
		return nil
	}
	return []gp.Warning{fault.Warn(MissingInput, "%s: in %d of %s there is no %s (%s); the intervals allow for that",
		d.frame.Source(), len(rows), safetext.Count(d.frame.Len(), "row"), safetext.Some(names), columns.Places(d.frame, rows))}
}

// withoutCompanion takes the targets from the rows that lack their error bars or
// exposure, as nothing says how surprising those are, and warns of such rows.
func (d *dataset) withoutCompanion() []gp.Warning {
	name, noun := d.schema.companion()
	if name == "" {
		return nil
	}
	var rows []int
	for i, row := range d.origin {
		if d.companions == nil || math.IsNaN(d.companions[row]) {
			rows = append(rows, row)
			d.Y[i] = math.NaN()
		}
	}
	if rows == nil {
		return nil
	}
	fallback := "as if they had none"
	if d.schema.Exposure != "" {
		fallback = "for an exposure of 1"
	}
	if slices.ContainsFunc(d.encoded.Y, func(c *frame.Column) bool { return c != nil }) {
		fallback += ", and their targets are not scored"
	}
	if d.companions == nil {
		return []gp.Warning{fault.Warn(MissingInput, "the data had %s, but these points have no column %s, so they are predicted %s", noun, name, fallback)}
	}
	return []gp.Warning{fault.Warn(MissingInput, "%s: rows without %s (%s) are predicted %s", d.frame.Source(), noun, columns.Places(d.frame, rows), fallback)}
}

// Observed returns the points that have a target, as a picture takes them.
func (p *Predictions) Observed() gp.Data { return p.at.observed() }

func (d *dataset) observed() gp.Data {
	rows := slices.DeleteFunc(points.UpTo(len(d.origin)), func(i int) bool { return math.IsNaN(d.Y[i]) })
	known := d.withZeroTargets()
	known.Y = slices.Clone(known.Y)
	for _, i := range rows {
		known.Y[i] = d.Y[i]
	}
	picked, _ := known.Rows(rows) // the rows exist, and have been predicted
	return picked
}

// withZeroTargets returns the rows in a form that passes the checks of gp.Data.
func (d *dataset) withZeroTargets() gp.Data {
	all := d.Data
	all.Y = make([]float64, len(d.origin))
	return all
}

// Covariance returns that of the function between the points. For counts it is that of their expected values.
func (p *Predictions) Covariance(ctx context.Context) (*mat.SymDense, error) {
	joint, err := p.Model.Predictor.Joint(ctx, p.X)
	if err != nil {
		return nil, err
	}
	exposure := p.at.Exposure
	for i := range exposure {
		for j := i; j < len(exposure); j++ {
			joint.LatentCov.SetSym(i, j, joint.LatentCov.At(i, j)*exposure[i]*exposure[j])
		}
	}
	for _, row := range p.at.gaps { // not knowing an input is the row's own doubt
		joint.LatentCov.SetSym(row.Index, row.Index, max(joint.LatentCov.At(row.Index, row.Index), p.LatentVar[row.Index]))
	}
	return joint.LatentCov, nil
}
