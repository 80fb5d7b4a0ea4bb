package gp

import (
	"fmt"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// Mean is a known part of the function, in units of y, or of ln y under
// [LogTransform]. For a level or slope that is not known, use a [Trend].
type Mean interface {
	at(x points.Set) ([]float64, error)
}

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

func (f meanFunc) at(x points.Set) ([]float64, error) { return finiteMean(x.Apply(f)) }

func (m linearMean) at(x points.Set) ([]float64, error) {
	if len(m.Slopes) > 0 && len(m.Slopes) != x.Dim {
		return nil, fmt.Errorf("%w: the mean has %d slopes for %d input columns", ErrModel, len(m.Slopes), x.Dim)
	}
	values := slices.Repeat([]float64{m.Intercept}, x.Len)
	for d, slope := range m.Slopes {
		vecmath.Axpy(values, x.Column(d), slope)
	}
	return finiteMean(values)
}

func finiteMean(values []float64) ([]float64, error) {
	if i := points.FirstNotFinite(values); i >= 0 {
		return nil, fault.InRows(ErrModel, "the mean function is %v in %v", values[i], fault.Row(i))
	}
	return values, nil
}
