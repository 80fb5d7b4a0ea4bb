package tabular

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/digits"
)

// slopes returns the columns of the slope by the named input and of its sd: a pair for each class, if there are classes.
func (p *Predictions) slopes(ctx context.Context, name string) (all []*frame.Column, warnings []gp.Warning, err error) {
	if name == "" {
		return nil, nil, nil
	}
	m := p.Model
	j := safetext.Index(m.names(), name)
	switch {
	case j < 0:
		return nil, nil, fault.Wrong("Slope", "%s is none of the model's inputs: %s", safetext.Quote(name), strings.Join(m.names(), ", "))
	case isCategory(m.Inputs[j]):
		return nil, nil, fault.Wrong("Slope", "%s is a category, which has no slope; the model's effects compare its levels", m.Inputs[j].Name)
	}
	classes, s := m.classNames(), &gp.QuestionSettings{Exposure: p.at.Exposure}
	for ; s.Class < max(len(classes), 1); s.Class++ {
		slopes, err := gp.Slope(ctx, m.Predictor, p.X, j, s)
		if errors.Is(err, gp.ErrUnsupported) && len(m.data.Y) > 0 {
			s.Span = slopeSpan(mat.Col(nil, j, m.data.X))
			warnings = []gp.Warning{fault.Warn(AverageSlope, "the model is jagged along %s, so each slope is the average from %v below the point to %[2]v above it",
				m.Inputs[j].Name, s.Span/2)}
			slopes, err = gp.Slope(ctx, m.Predictor, p.X, j, s)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("the slope by %s: %w", m.Inputs[j].Name, err)
		}
		suffix := ""
		if classes != nil {
			suffix = "_" + classes[s.Class]
		}
		all = append(all, frame.Numbers("slope"+suffix, slopes.Mean), roots("slope_sd"+suffix, slopes.Var))
	}
	return all, warnings, nil
}

// slopeSpan returns the stretch over which a jagged function's slope is averaged: a quarter of the
// interquartile range of the input's distinct values, and no less than their usual spacing. It is a round number.
func slopeSpan(values []float64) float64 {
	slices.Sort(values)
	values = slices.Compact(values)
	n := len(values)
	middle := values[3*n/4] - values[n/4]
	span := max(middle/4, middle/float64(max(1, 3*n/4-n/4)))
	return 2 * digits.Round(span/2, 2)
}
