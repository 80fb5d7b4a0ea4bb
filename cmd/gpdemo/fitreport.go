package main

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

func (f *fitted) report() *report {
	r := &report{}
	f.describe(r)
	r.gap()
	m := f.best.Model()
	r.unbroken("Kernel", f.named(rounded(m.Kernel)))
	if f.whyKernel != "" {
		r.field("", "%s", f.whyKernel)
	}
	r.field("Trend", "%s", f.trend)
	f.describeObservation(r, m)
	r.field("Solver", "%s", f.solver())
	if f.search != nil {
		r.field("Search", "tried %s", count(f.search.Tried, "model"))
	}
	for i, part := range f.parts {
		r.field(fmt.Sprintf("Part %d", i+1), "%s", part.Sentence)
	}
	r.table(f.parameterTable())

	r.field("Log evidence", "%.3f%s", f.best.Evidence().Log, qualify(f.best.Evidence()))
	if in := f.integral; in != nil {
		r.field("Integrated", "%.3f ± %s over the parameters; predictions average %s", in.LogEvidence, twoDigits(in.StandardError),
			count(len(f.predictor.Members()), "model"))
	}
	if f.whyIntegral != "" {
		r.field("", "%s", f.whyIntegral)
	}
	if spread := f.noiseSpread(); spread != "" {
		r.field("Noise", "%s", spread)
	}
	if f.setAside.Kind != "" {
		r.field("Set aside", "%s", f.setAside.Naming(f.lineName))
	}
	f.reportScores(r)
	for _, suggestion := range f.suggestions {
		r.field("Suggestion", "%s", suggestion)
	}
	return r
}

func (f *fitted) reportScores(r *report) {
	if f.outputs() != nil {
		f.reportOutputs(r)
		return
	}
	if f.leaveOneOut != nil {
		r.field("Leave-one-out", "%s", f.leaveOneOut)
	}
	if f.heldOut != nil {
		r.field("Held out", "%s", f.heldOut)
		r.field("", "against %s; the model has not seen these rows", f.heldOut.baseline())
	}
}

// named returns a kernel's text with the names of the columns, if the file has any.
func (d *dataset) named(kernel string) string {
	if d.unnamed > 0 {
		return kernel
	}
	return inputs.WithNames(kernel, levels.Columns(d.data()))
}

func (f *fitted) solver() string {
	s := f.best.Solver()
	return cmp.Or(f.whySolver, s.String()) + strings.TrimPrefix(s.Describe(), s.String())
}

// interval returns that of a parameter, if it was integrated out.
func (f *fitted) interval(name string) *optimize.Interval {
	for i := 0; f.integral != nil && i < len(f.integral.Intervals); i++ {
		if f.integral.Intervals[i].Name == name {
			return &f.integral.Intervals[i]
		}
	}
	return nil
}

// noiseSpread says how far varying noise ranges over the rows, or returns "".
func (f *fitted) noiseSpread() string {
	if f.residuals == nil || !f.best.Model().Traits().VaryingNoise {
		return ""
	}
	sds := make([]float64, len(f.residuals.Mean))
	for i := range sds {
		sds[i] = math.Sqrt(max(0, f.residuals.ObservedVar[i]-f.residuals.LatentVar[i]))
	}
	least, most := floats.MinIdx(sds), floats.MaxIdx(sds)
	return fmt.Sprintf("its sd ranges from %s (%s) to %s (%s)", short(sds[least]), f.lineName(least), short(sds[most]), f.lineName(most))
}

func qualify(e gp.Evidence) string {
	switch {
	case e.LowerBound && e.Unexplained >= 1e-4:
		return fmt.Sprintf(" (a lower bound; the inducing points miss %s%% of the prior variance)", twoDigits(100*e.Unexplained))
	case e.LowerBound:
		return " (a lower bound)"
	case e.Approximate:
		return " (an approximation)"
	}
	return ""
}

// rounded returns k's expression with six digits of each value that is free.
func rounded(k kernels.Kernel) string {
	var values []float64
	for _, p := range kernels.Params(k) {
		v, _ := strconv.ParseFloat(strconv.FormatFloat(p.Value, 'g', 6, 64), 64)
		if p.Kind == kernels.Location { // its first digits may only say which century it is in
			v, _ = strconv.ParseFloat(strconv.FormatFloat(p.Value, 'g', 13, 64), 64)
		}
		if low, high := p.Limits(); p.Fixed || v < low || v > high || math.IsInf(v, 0) {
			v = p.Value
		}
		values = append(values, v)
	}
	if near, err := kernels.WithParams(k, values); err == nil {
		k = near
	}
	return fmt.Sprint(k)
}
