package gp

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/observation/predictive"
)

// Censoring says that a row's y is a limit, and on which side of it the true value lies.
type Censoring int8

// The kinds of row.
const (
	Below    Censoring = -1 // such as "<0.5", under a limit of detection
	Measured Censoring = 0
	Above    Censoring = 1 // such as ">100"
)

// HasCensored reports whether any row is censored. Such data need the likelihood [Tobit].
func (d Data) HasCensored() bool {
	return slices.ContainsFunc(d.Censored, func(c Censoring) bool { return c != Measured })
}

// CensoringAt returns that of row i, also if d has no list of them.
func (d Data) CensoringAt(i int) Censoring {
	if len(d.Censored) == 0 {
		return Measured
	}
	return d.Censored[i]
}

// LogLikelihood is [Marginals.LogDensity] for an observation that may be censored.
// For one that is, it is the logarithm of the probability of that side of y.
func (m *Marginals) LogLikelihood(i int, y float64, side Censoring) float64 {
	return logLikelihood(m.observed(i), y, side)
}

func logLikelihood(d predictive.Distribution, y float64, side Censoring) float64 {
	if side == Measured {
		return d.LogDensity(y)
	}
	chance, _ := d.Tails(y)
	if side == Above {
		_, chance = d.Tails(math.Nextafter(y, math.Inf(-1))) // y may be a bound
	}
	return math.Log(max(chance, math.SmallestNonzeroFloat64))
}

func checkCensoring(sides []Censoring, rows int) error {
	if len(sides) > 0 && len(sides) != rows {
		return fmt.Errorf("%w: Censored has %d entries for %d rows", ErrData, len(sides), rows)
	}
	if i := slices.IndexFunc(sides, func(c Censoring) bool { return c < Below || c > Above }); i >= 0 {
		return fault.InRows(ErrData, "the censoring is %d in %v; it must be Below, Measured or Above", sides[i], fault.Row(i))
	}
	return nil
}

// convert returns the values as another type, or nil if there are none.
func convert[To, From Censoring | float64](values []From) (converted []To) {
	for _, v := range values {
		converted = append(converted, To(v))
	}
	return converted
}
