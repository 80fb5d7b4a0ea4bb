package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
	x := design(rows, inputs)
	means, err := c.posterior.ComponentMeans(ctx, x)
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
		case memoryRole, spellRole:
			continue
		case walkRole:
			d.walk = means[i]
			floats.Add(d.trend, means[i])
		case levelRole, slopeRole, bendRole:
			floats.Add(d.trend, means[i])
		case seasonRole:
			if period := math.Abs(t.key); d.seasons[period] == nil {
				d.seasons[period] = means[i]
			} else {
				floats.Add(d.seasons[period], means[i])
			}
		case effectRole: // the model's mean holds what was expected of it
			for row := range d.trend {
				d.trend[row] -= t.slope * (x.At(row, int(t.key)) - t.center)
			}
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
		parts.Trend.Values[i] = m.inUnits(trend[i])
		if times[i] >= m.structure.start { // before the launch, nothing is to be explained
			parts.Remainder.Values[i] = y - m.inUnits(d.fit[i])
		} else {
			parts.Trend.Values[i] = y
		}
	}
	closed := m.closures()
	for _, s := range m.Seasons {
		var cycle Curve
		// Between the rows' own places in the cycle, such as on a weekend, its shape is not known.
		for i, t := range times {
			if level := trend[len(trend)-1]; t > m.structure.end-s.Period+m.Step/2 && t <= m.structure.end {
				cycle.Times = append(cycle.Times, t)
				cycle.Values = append(cycle.Values, m.inUnits(level+d.seasons[s.Period][i]+closed[i])-m.inUnits(level))
			}
		}
		parts.Seasons = append(parts.Seasons, cycle)
	}
	return parts, nil
}

// closures returns what closed times add to each observed row, on the heaviest model's scale.
func (m *Model) closures() []float64 {
	sum := make([]float64, len(m.Series.Times))
	for j, in := range m.structure.inputs {
		if heaviest := m.members[0]; in.kind == closedInput {
			floats.AddScaled(sum, heaviest.terms[heaviest.index(termID{effectRole, float64(1 + j)})].slope, in.values(m.Series))
		}
	}
	return sum
}

// inUnits takes a value from the heaviest model's scale to that of the series.
func (m *Model) inUnits(v float64) float64 {
	v = m.members[0].valueScale().Invert(v)
	if b := m.structure.bounds; b != (gp.Bounds{}) {
		return min(max(v, b.Low), b.High)
	}
	return v
}
