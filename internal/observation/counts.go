package observation

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
)

// maxCount is the largest count. Above it, ln y! has too few digits left for a probability.
const maxCount = 1e12

// counting is the distribution of a count given its rate, exposure·exp(f).
type counting interface {
	logMass(y, rate float64) float64
	// change returns how logMass changes when f moves by offset, and its slope by f
	// there. The growth is exp(offset) − 1.
	change(y, rate, offset, growth float64) (logRatio, slope float64)
	// bend is the curvature of logMass by f, negated.
	bend(y, rate float64) float64
	// excess is the c in the count's variance, rate + c·rate².
	excess() float64
	tails(y, rate float64) (atMost, above float64)
}

// counts supplies what the likelihoods of counts share.
type counts struct{}

func (counts) checkRow(o outcome, row fault.Row) error {
	switch {
	case !isCount(o.y):
		return fault.InRows(fault.ErrData, "a count is a whole number that is not negative, but y is %v in %v; "+
			"for a rate, give its count and its exposure", o.y, row)
	case o.y > maxCount:
		return fault.InRows(fault.ErrData, "the count %v in %v is above the limit of 10¹²; model such numbers on the log scale", o.y, row)
	case o.exposure == 0 && o.y > 0:
		return fault.InRows(fault.ErrData, "the exposure is 0 in %v, where nothing can have been counted, but y is %v", row, o.y)
	}
	return nil
}

func (counts) checkLevel(y []float64) error {
	if slices.Max(y) == 0 {
		return fmt.Errorf("%w: every count is 0, which sets no lower limit to the rate; there is nothing to fit", fault.ErrData)
	}
	return nil
}

func (counts) guess(o outcome) normal {
	if o.exposure == 0 { // the row says nothing
		return normal{0, 100}
	}
	return normal{math.Log((o.y + 0.5) / o.exposure), 1 / (o.y + 0.5)}
}

// tiltedMode returns the mode of cavity × likelihood, and the curvature of its
// logarithm there, negated.
func tiltedMode(c counting, o outcome, cavity normal) (mode, bend float64) {
	// The slope falls with f, so the mode lies between the two factors' own.
	low, high := cavity.mean, math.Log((o.y+0.5)/o.exposure)
	mode = (cavity.mean/cavity.variance + high*(o.y+0.5)) / (1/cavity.variance + o.y + 0.5)
	low, high = min(low, high)-math.Log1p(cavity.variance)-1, max(low, high)
	for range 100 { // Newton's method, or bisection where that leaves the bracket or crawls
		rate := o.exposure * math.Exp(min(mode, 300))
		_, slope := c.change(o.y, rate, 0, 0)
		slope -= (mode - cavity.mean) / cavity.variance
		bend = c.bend(o.y, rate) + 1/cavity.variance
		move := slope / bend
		if move*move*bend < 0.02 && math.Abs(move) < 0.3 {
			return mode + move, bend
		}
		if slope > 0 {
			low = mode
		} else {
			high = mode
		}
		mode += move
		if !(mode > low && mode < high) || math.Abs(move) > 0.9 {
			mode = low/2 + high/2
		}
	}
	return mode, bend
}

// matchCount is discrete.match for counts. It integrates outward from the mode of
// cavity × likelihood, since at large counts that is far narrower than the cavity.
// It calls visit, unless that is nil, at each node.
//
// By Stein's lemma, the matching site is the regression line of the likelihood's
// slope on f. That needs no difference of two precisions, which would cancel.
func matchCount(c counting, o outcome, cavity normal, matched *site, visit func(rate, weight float64)) float64 {
	if o.exposure == 0 {
		*matched = site{center: cavity.mean}
		return 0
	}
	cavity.variance = max(cavity.variance, 1e-14)
	mode, bend := tiltedMode(c, o, cavity)
	rate := o.exposure * math.Exp(mode)
	// The step resolves both the bump and the turn that the likelihood takes within a unit of f.
	step := max(1/math.Sqrt(bend/(0.85*0.85)+1/(0.4*0.4)), math.Sqrt(cavity.variance)/2000*min(1, 1/math.Sqrt(bend)))
	_, slopeAtMode := c.change(o.y, rate, 0, 0)
	fromCavity, precision := mode-cavity.mean, 1/cavity.variance
	var mass, sumF, sumFF, sumSlope, sumFSlope float64
	for _, stride := range [2]float64{step, -step} {
		strideGrowth := math.Expm1(stride)
		offset, growth := 0.0, 0.0
		if stride < 0 {
			offset, growth = stride, strideGrowth
		}
		for weight := 1.0; weight > negligible; offset, growth = offset+stride, growth+strideGrowth+growth*strideGrowth {
			logRatio, slope := c.change(o.y, rate, offset, min(growth, 1e200))
			weight = math.Exp(logRatio - offset*(fromCavity+offset/2)*precision)
			if !(weight > 0) {
				break
			}
			slope -= slopeAtMode
			mass += weight
			sumF += weight * offset
			sumFF += weight * offset * offset
			sumSlope += weight * slope
			sumFSlope += weight * offset * slope
			if visit != nil {
				visit(rate*(1+min(growth, 1e200)), weight)
			}
		}
	}
	meanF, meanSlope := sumF/mass, sumSlope/mass
	*matched = site{
		center: mode + meanF, slope: slopeAtMode + meanSlope,
		precision: -(sumFSlope/mass - meanF*meanSlope) / (sumFF/mass - meanF*meanF),
	}
	return c.logMass(o.y, rate) - fromCavity*fromCavity*precision/2 + math.Log(mass*step*math.Sqrt(precision/(2*math.Pi)))
}
