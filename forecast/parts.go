package forecast

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

// Parts is a series taken apart, in the units of its values. Where a part
// multiplies the others, it is given as what it adds to the trend.
type Parts struct {
	// Trend is the level, with its shifts, at the observed times.
	Trend Curve
	// Seasons has the latest cycle of each of the model's seasons.
	Seasons []Curve
	// Remainder is what the trend, the seasons and the effects leave of each observed value.
	Remainder Curve
}

// Curve is a value at each of some times.
type Curve struct{ Times, Values []float64 }

// Parts returns the parts of the series under the heaviest model of the average.
func (m *Model) Parts(ctx context.Context) (*Parts, error) {
	heaviest, times := m.members[0], m.Series.Times
	x := design(m.Series, m.structure.inputs)
	components, err := heaviest.posterior.Components(ctx, x)
	if err != nil {
		return nil, err
	}
	constant := components[len(heaviest.terms)].Mean
	trend, others := append([]float64{}, constant...), make([]float64, len(times))
	for i, t := range heaviest.terms {
		if t.role.isTrend() {
			floats.Add(trend, components[i].Mean)
		} else if t.role != memoryRole {
			floats.Add(others, components[i].Mean)
		}
	}
	parts := &Parts{Trend: Curve{times, make([]float64, len(times))}, Remainder: Curve{times, make([]float64, len(times))}}
	for i, y := range m.Series.Values {
		parts.Trend.Values[i] = heaviest.inUnits(trend[i])
		parts.Remainder.Values[i] = y - heaviest.inUnits(trend[i]+others[i])
	}
	for _, s := range m.Seasons {
		cycle, err := m.cycle(ctx, s.Period, trend[len(trend)-1])
		if err != nil {
			return nil, err
		}
		parts.Seasons = append(parts.Seasons, cycle)
	}
	return parts, nil
}

// cycle returns what a season adds to a level, over its latest period.
func (m *Model) cycle(ctx context.Context, period, level float64) (Curve, error) {
	heaviest, s := m.members[0], m.structure
	// Between the rows' own places in the cycle, such as on a weekend, its shape is not known.
	var cycle Curve
	for _, t := range m.Series.Times {
		if t > s.end-period+s.step/2 {
			cycle.Times = append(cycle.Times, t)
		}
	}
	x := mat.NewDense(len(cycle.Times), 1+len(s.inputs), nil)
	x.SetCol(0, cycle.Times)
	components, err := heaviest.posterior.Components(ctx, x)
	if err != nil {
		return cycle, err
	}
	for _, v := range components[heaviest.index(termID{seasonRole, period})].Mean {
		cycle.Values = append(cycle.Values, heaviest.inUnits(level+v)-heaviest.inUnits(level))
	}
	return cycle, nil
}

// inUnits takes a value from the model's scale to that of the series.
func (c *candidate) inUnits(v float64) float64 {
	if c.model.Transform == gp.LogTransform {
		return math.Exp(v)
	}
	return v
}
