package optimize

import (
	"cmp"
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/choice"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/fitting/target"
)

// outputStarts is the number of starts for several outputs. Their loadings give many optima that predict alike, so
// starts seldom agree and all would be run. On simulated tables of four outputs, more predicted no better, and 2 worse.
const outputStarts = 4

// alone is what one of several outputs gets, from a choice on its own rows.
type alone struct {
	gp.OutputScale
	name     string
	rows     []int
	censored []gp.Censoring // nil, or for each of the rows
	// heavyTails is the likelihood for its outliers, or nil.
	heavyTails gp.Likelihood
	reasons    []Warning
}

// observeOutputs settles how each of several outputs is observed, and returns the request for the rest of the model.
func (a *auto) observeOutputs(ctx context.Context, r choice.Request) choice.Request {
	column, traits := levels.OutputColumn(a.data.Labels), r.Model.Traits()
	if column < 0 || len(a.data.Y) == 0 || traits.Discrete || traits.Direction {
		return r
	}
	outputs := make([]alone, levels.Columns(a.data)[column].Levels)
	var heavyTails gp.Likelihood
	for code := range outputs {
		outputs[code] = chooseAlone(ctx, a.data, code, r)
		heavyTails = cmp.Or(heavyTails, outputs[code].heavyTails)
	}
	// One model cannot have both censored rows and heavy tails. Outliers do more harm than values piled on a bound.
	robust := heavyTails != nil && !a.data.HasCensored()
	if robust {
		r.Model.Likelihood = heavyTails
	}
	var scales []gp.OutputScale
	for _, own := range outputs {
		own.Gaussian = own.Gaussian || robust && own.heavyTails == nil
		scales = append(scales, own.OutputScale)
		if !robust {
			a.censor(own.rows, own.censored)
		}
		overruled := robust && own.censored != nil || !robust && own.heavyTails != nil
		for _, reason := range own.reasons {
			if reason.Kind != ChoseKernel && (reason.Kind != ChoseLikelihood || !overruled) {
				a.explain(reason.Kind, "for %s, %v", own.name, reason)
			}
		}
	}
	if slices.ContainsFunc(scales, func(s gp.OutputScale) bool { return s != gp.OutputScale{} }) {
		r.Model.Scales = gp.ScalesByOutput(column, scales...)
	}
	r.OpenLikelihood, r.OpenScale, r.OpenBounds = false, false, false
	return r
}

// censor marks some rows of the data, and leaves the caller's as they are.
func (a *auto) censor(rows []int, sides []gp.Censoring) {
	if sides == nil {
		return
	}
	all := make([]gp.Censoring, len(a.data.Y))
	copy(all, a.data.Censored)
	for i, side := range sides {
		all[rows[i]] = side
	}
	a.data.Censored = all
}

// chooseAlone makes a quick choice for one output, unless its scale is given.
func chooseAlone(ctx context.Context, all gp.Data, code int, r choice.Request) alone {
	shared := r.Model
	rows, d := levels.OneOutput(all, code)
	own := alone{OutputScale: shared.Scales.Of(code), name: d.Labels.Output.Name, rows: rows}
	if own.OutputScale != (gp.OutputScale{}) {
		return own
	}
	r.Model = gp.Model{Trend: gp.ConstantTrend(), Transform: shared.Transform, Likelihood: shared.Likelihood, MaxMemory: shared.MaxMemory}
	r.OpenLikelihood = r.OpenLikelihood && !shared.Traits().VaryingNoise
	r.OpenScale = r.OpenScale && shared.Noise == nil && shared.Mean == nil // those are in the units of y
	r.Single, r.Effort, r.Settings = true, int(Quick), Settings{Seed: r.Seed}
	chosen, err := choice.Choose(ctx, d, r)
	if err != nil { // the fit of all the outputs will say what is wrong
		return own
	}
	m := chosen.Members[0].Model
	switch traits := m.Traits(); {
	case traits.Labels:
		own.Binary, own.reasons = true, chosen.Reasons
		return own
	case traits.Counts:
		own.takeCounts(d.Y)
		return own
	case traits.Likelihood == "student" && shared.Likelihood == nil:
		own.heavyTails = m.Likelihood
	case chosen.Data.HasCensored() && !d.HasCensored():
		own.censored = chosen.Data.Censored
	}
	if m.Transform != shared.Transform {
		own.Transform = m.Transform
	}
	if chosen.Bounds != r.Bounds {
		own.Bounds = chosen.Bounds
	}
	own.reasons = slices.DeleteFunc(chosen.Reasons, func(w Warning) bool { return w.Kind == ChoseNoise }) // each output's is even
	return own
}

// takeCounts models them as measurements, on Anscombe's scale, where Poisson's noise is nearly even. Many
// zeros are censored: taken as they are, they raised the mean of rare counts by a tenth.
func (own *alone) takeCounts(y []float64) {
	const many = 0.05 // of the rows
	own.Transform, own.Bounds = gp.BoxCox(0.5, -3.0/8), gp.Bounds{Low: 0, High: target.Open.High}
	own.reasons = []Warning{fault.Warn(ChoseScale, "the square-root scale, with no prediction below 0, as the values are counts")}
	if target.Of(y).Quantile(many) > 0 {
		return
	}
	own.reasons = append(own.reasons, fault.Warn(ChoseLikelihood, "values cut off at 0 (tobit), as many lie exactly on it"))
	own.censored = make([]gp.Censoring, len(y))
	for i, count := range y {
		if count == 0 {
			own.censored[i] = gp.Below
		}
	}
}
