package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
)

// Effect is what an event, or one more unit of a regressor, adds to the values,
// with its interval. Where it multiplies them, this is its average over the past.
type Effect struct {
	Name  string  `json:"name"`
	Mean  float64 `json:"mean"`
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
}

// normal is a distribution.
type normal struct{ Mean, Variance float64 }

// coefficients returns the size of each shift and effect in c, on its scale.
func (s structure) coefficients(ctx context.Context, c *candidate) (map[termID]normal, error) {
	// At this point every shift is complete, and every input is one unit from its center.
	at, units := []float64{s.end + s.step}, []float64{1}
	for _, in := range s.inputs {
		center, variance := in.moments(s.rows)
		unit := math.Sqrt(variance)
		at, units = append(at, center+unit), append(units, unit)
	}
	components, err := c.posterior.Components(ctx, mat.NewDense(1, len(at), at))
	if err != nil {
		return nil, err
	}
	sizes := map[termID]normal{}
	for i, t := range c.terms {
		unit := 1.0
		if t.role == effectRole {
			unit = units[int(t.key)]
		}
		sizes[t.termID] = normal{t.slope + components[i].Mean[0]/unit, components[i].LatentVar[0] / unit / unit}
	}
	return sizes, nil
}

// sizes returns the shifts and the effects in the units of the values, averaged over the members.
func (s structure) sizes(ctx context.Context, members []member, level float64) (shifts []Shift, effects []Effect, err error) {
	if len(s.shifts) == 0 && !slices.ContainsFunc(s.inputs, input.isReported) {
		return nil, nil, nil
	}
	coefficients, weights := make([]map[termID]normal, len(members)), make([]float64, len(members))
	for k, m := range members {
		coefficients[k], err = s.coefficients(ctx, m.candidate)
		if err != nil {
			return nil, nil, err
		}
		weights[k] = m.weight
	}
	// average takes the mean of the values that show the term, and whether it is on or off there.
	average := func(id termID, typical float64, isSwitch bool) normal {
		means, variances := make([]float64, len(members)), make([]float64, len(members))
		for k, m := range members {
			size := coefficients[k][id].inUnits(m.valueScale(), typical, isSwitch)
			means[k], variances[k] = size.Mean, size.Variance
		}
		mean, between := stat.PopMeanVariance(means, weights)
		return normal{mean, between + stat.Mean(variances, weights)}
	}
	for _, t := range s.shifts {
		shifts = append(shifts, Shift{t, average(termID{shiftRole, t}, s.levelFrom(t), true).Mean})
	}
	z := distuv.UnitNormal.Quantile((1 + level) / 2)
	for j, in := range s.inputs {
		if !in.isReported() {
			continue
		}
		var rows []float64 // all count alike, unless it is an event
		isSwitch := in.kind == eventInput || isIndicator(in.values(s.rows))
		if isSwitch && floats.Max(in.values(s.rows)) > 0 {
			rows = in.values(s.rows)
		}
		size := average(termID{effectRole, float64(1 + j)}, stat.Mean(s.rows.Values, rows), isSwitch)
		reach := z * math.Sqrt(size.Variance)
		effects = append(effects, Effect{in.name, size.Mean, size.Mean - reach, size.Mean + reach})
	}
	return shifts, effects, nil
}

// inUnits takes a coefficient on a scale to the units of values around typical: as
// a slope, or as the part of typical that is due to a switch being on.
func (n normal) inUnits(scale gp.Transform, typical float64, isSwitch bool) normal {
	const nudge = 1e-3 // of a standard error
	low, high := scale.Range()
	if scale == gp.NoTransform || typical <= low || typical >= high {
		return n
	}
	at := scale.Apply(typical)
	if isSwitch {
		at -= n.Mean
	}
	step := nudge * max(math.Sqrt(n.Variance), 1e-6*math.Abs(at), 1e-300)
	slope := (scale.Invert(at+step) - scale.Invert(at)) / step
	if isSwitch {
		return normal{scale.Invert(at+n.Mean) - scale.Invert(at), slope * slope * n.Variance}
	}
	return normal{slope * n.Mean, slope * slope * n.Variance}
}

func isIndicator(values []float64) bool {
	return floats.Count(func(v float64) bool { return v == 0 || v == 1 }, values) == len(values)
}

// levelFrom returns the mean of the values over the first season from t on, or a few rows.
func (s structure) levelFrom(t float64) float64 {
	length := 6 * s.step
	if len(s.seasons) > 0 {
		length = max(length, s.seasons[0].Period)
	}
	for _, later := range s.shifts {
		if later > t {
			length = min(length, later-t)
		}
	}
	from, _ := slices.BinarySearch(s.rows.Times, t)
	to, _ := slices.BinarySearch(s.rows.Times, t+length-s.step/2)
	return stat.Mean(s.rows.Values[from:max(to, from+1)], nil)
}
