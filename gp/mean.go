package gp

import (
	"fmt"
	"slices"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// Mean is a known part of the function, in units of y, or of ln y under
// [LogTransform]. For a level or slope that is not known, use a [Trend].
type Mean interface{ isMean() }

// LinearMean returns the mean intercept + slopes·x, with one slope per input
// column or none. Unlike a [MeanFunc], it can be saved.
func LinearMean(intercept float64, slopes ...float64) Mean {
	return linearMean{intercept, slices.Clone(slopes)}
}

// MeanFunc returns the mean f. A model with it cannot be saved.
func MeanFunc(f func(x []float64) float64) Mean {
	if f == nil {
		return nil
	}
	return meanFunc(f)
}

type meanFunc func(x []float64) float64

type linearMean struct {
	Intercept float64   `json:"intercept"`
	Slopes    []float64 `json:"slopes,omitempty"`
}

func (meanFunc) isMean()   {}
func (linearMean) isMean() {}

// knownMean returns the mean at each point, or nil if the model has none.
func (m Model) knownMean(x points.Set) (values []float64, err error) {
	switch mean := m.Mean.(type) {
	case meanFunc:
		values = evaluateAt(mean, x)
	case linearMean:
		if len(mean.Slopes) > 0 && len(mean.Slopes) != x.Dim {
			return nil, fmt.Errorf("%w: the mean has %d slopes for %d input columns", ErrModel, len(mean.Slopes), x.Dim)
		}
		values = slices.Repeat([]float64{mean.Intercept}, x.Len)
		for d, slope := range mean.Slopes {
			vecmath.Axpy(values, x.Column(d), slope)
		}
	}
	if i := points.FirstNotFinite(values); i >= 0 {
		return nil, fmt.Errorf("%w: the mean function is %v in row %d (counted from 0)", ErrModel, values[i], i)
	}
	return values, nil
}
