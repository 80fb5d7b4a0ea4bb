package likelihood

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/observation/predictive"
)

// maxCount is the largest count. Above it, ln y! has too few digits left for a probability.
const maxCount = 1e12

// Counting is the distribution of a count given its rate, exposure·exp(f).
type Counting interface {
	logMass(y, rate, logRate float64) float64
	// derivatives returns the slope of logMass by f, and its curvature negated.
	derivatives(y, rate float64) (slope, bend float64)
	// changes fills in how logMass and its slope change from the given rate to each node.
	changes(y, rate float64, at *nodes)
	// excess is the c in the count's variance, rate + c·rate².
	excess() float64
	tails(y, rate float64) (atMost, above float64)
	// fall returns how far logMass falls as the rate goes from y to y·exp(u).
	fall(y, u float64) float64
}

// counts supplies what the likelihoods of counts share.
type counts struct{}

func (counts) CheckRow(o Outcome, row fault.Row) error {
	switch {
	case !predictive.IsCount(o.Y):
		return fault.InRows(fault.ErrData, "a count is a whole number that is not negative, but y is %v in %v; "+
			"for a rate, give its count and its exposure", o.Y, row)
	case o.Y > maxCount:
		return fault.InRows(fault.ErrData, "the count %v in %v is above the limit of 10¹²; model such numbers on the log scale", o.Y, row)
	case o.Exposure == 0 && o.Y > 0:
		return fault.InRows(fault.ErrData, "the exposure is 0 in %v, where nothing can have been counted, but y is %v", row, o.Y)
	}
	return nil
}

func (counts) CheckLevel(y []float64) error {
	if slices.Max(y) == 0 {
		return fmt.Errorf("%w: every count is 0, which sets no lower limit to the rate; there is nothing to fit", fault.ErrData)
	}
	return nil
}

func (counts) Guess(o Outcome) predictive.Gaussian {
	if o.Exposure == 0 { // the row says nothing
		return predictive.Gaussian{Mean: 0, Variance: 100}
	}
	return predictive.Gaussian{Mean: math.Log((o.Y + 0.5) / o.Exposure), Variance: 1 / (o.Y + 0.5)}
}
