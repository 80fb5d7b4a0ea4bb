package forecast

import (
	"context"
	"math"
	"slices"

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

// decomposition is some values taken apart, on a model's scale.
type decomposition struct {
	trend, shifts []float64
	walk          []float64             // the part of the trend that can follow a run of odd rows
	seasons       map[float64][]float64 // by period
	// fit is those with the seasons and the effects: all but short memory and noise.
	fit []float64
}

func decompose(ctx context.Context, c *candidate, rows Series, inputs []input) (*decomposition, error) {
	means, err := c.posterior.ComponentMeans(ctx, design(rows, inputs))
	if err != nil {
		return nil, err
	}
	constant := means[len(c.terms)]
	d := &decomposition{
		trend: constant, shifts: make([]float64, len(constant)), walk: make([]float64, len(constant)),
		seasons: map[float64][]float64{}, fit: slices.Clone(constant),
	}
	for i, t := range c.terms {
		switch t.role {
		case memoryRole:
			continue
		case walkRole:
			d.walk = means[i]
			floats.Add(d.trend, means[i])
		case slopeRole, bendRole:
			floats.Add(d.trend, means[i])
		case seasonRole:
			d.seasons[t.key] = means[i]
		case shiftRole:
			floats.Add(d.shifts, means[i])
		}
		floats.Add(d.fit, means[i])
	}
	return d, nil
}

// remainder returns what the fit leaves of its rows' values, on a scale.
func (d *decomposition) remainder(values []float64, scale gp.Transform) []float64 {
	return floats.SubTo(make([]float64, len(values)), onScale(values, scale), d.fit)
}

func (p *pilot) decomposed(ctx context.Context) (_ *decomposition, err error) {
	if p.parts == nil {
		p.parts, err = decompose(ctx, p.best(), p.rows, p.inputs)
	}
	return p.parts, err
}

// Parts returns the parts of the series under the heaviest model of the average.
func (m *Model) Parts(ctx context.Context) (*Parts, error) {
	heaviest, times := m.members[0], m.Series.Times
	d, err := decompose(ctx, heaviest.candidate, m.Series, m.structure.inputs)
	if err != nil {
		return nil, err
	}
	trend := floats.AddTo(d.trend, d.trend, d.shifts)
	parts := &Parts{Trend: Curve{times, make([]float64, len(times))}, Remainder: Curve{times, make([]float64, len(times))}}
	for i, y := range m.Series.Values {
		parts.Trend.Values[i] = heaviest.inUnits(trend[i])
		parts.Remainder.Values[i] = y - heaviest.inUnits(d.fit[i])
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
	means, err := heaviest.posterior.ComponentMeans(ctx, x)
	if err != nil {
		return cycle, err
	}
	for _, v := range means[heaviest.index(termID{seasonRole, period})] {
		cycle.Values = append(cycle.Values, heaviest.inUnits(level+v)-heaviest.inUnits(level))
	}
	return cycle, nil
}

// inUnits takes a value from the model's scale to that of the series.
func (c *candidate) inUnits(v float64) float64 {
	if c.isLinear() {
		return v
	}
	return math.Exp(v)
}
