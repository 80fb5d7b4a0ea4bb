package main

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

// companion is a column of numbers that go with the target: its error bars, or
// the exposure of a count. No model takes both. The zero value is no column.
type companion struct {
	name       string
	isExposure bool
}

func recordedCompanion(l gp.Labels) companion {
	if l.Exposure != "" {
		return companion{l.Exposure, true}
	}
	return companion{name: l.NoiseSD}
}

func (c companion) record(l *gp.Labels) {
	if c.isExposure {
		l.Exposure = c.name
	} else {
		l.NoiseSD = c.name
	}
}

func (c companion) noun() string {
	if c.isExposure {
		return "exposure"
	}
	return "error bars"
}

// fallback says what is done for a point without a value.
func (c companion) fallback() string {
	if c.isExposure {
		return "predicted for an exposure of 1"
	}
	return "predicted as if they had none"
}

// attach returns d with the column's values, which are NaN where a row has none.
func (c companion) attach(d gp.Data, values []float64) gp.Data {
	for _, v := range values {
		switch {
		case c.isExposure && math.IsNaN(v):
			d.Exposure = append(d.Exposure, 1)
		case c.isExposure:
			d.Exposure = append(d.Exposure, v)
		case math.IsNaN(v):
			d.NoiseVar = append(d.NoiseVar, 0)
		default:
			d.NoiseVar = append(d.NoiseVar, v*v)
		}
	}
	return d
}

// predictAt predicts observations at the rows of d, with any error bars or exposure that it has.
func predictAt(ctx context.Context, p gp.Predictor, d gp.Data) (*gp.Marginals, error) {
	m, err := p.Predict(ctx, d.X)
	switch {
	case err != nil:
		return nil, err
	case d.Exposure != nil:
		return m.WithExposure(d.Exposure)
	case d.NoiseVar != nil:
		return m.WithNoise(d.NoiseVar)
	}
	return m, nil
}

// timesExposure turns draws of a rate, with a row for each point, into those of the expected count.
func timesExposure(draws *mat.Dense, exposure []float64) {
	for i, e := range exposure {
		floats.Scale(e, draws.RawRowView(i))
	}
}
