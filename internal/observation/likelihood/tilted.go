package likelihood

import (
	"math"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/predictive"
)

// tilted is cavity × likelihood for a count, around a centre near its mode.
type tilted struct {
	centre, rate float64
	slope, bend  float64 // of the log likelihood there
}

// findCentre takes the cavity's mean and precision. It comes within a standard deviation of the mode,
// by Newton's method.
// It bisects where that would leave the bracket, or crawl down an exponential.
func findCentre(c Counting, o Outcome, mean, precision float64) (t tilted) {
	t.centre = mean
	var low, high float64
	for round := range 100 {
		t.rate = o.Exposure * math.Exp(min(t.centre, 300))
		t.slope, t.bend = c.derivatives(o.Y, t.rate)
		rise, bend := t.slope-(t.centre-mean)*precision, t.bend+precision
		move := rise / bend
		if move*rise < 0.5 && math.Abs(move) < 0.3 {
			break
		}
		if round == 0 { // the mode lies between those of the two factors
			own := math.Log((o.Y + 0.5) / o.Exposure)
			low, high = min(own, mean)-math.Log1p(1/precision)-1, max(own, mean)
		}
		if rise > 0 {
			low = t.centre
		} else {
			high = t.centre
		}
		t.centre += move
		if !(t.centre > low && t.centre < high) || math.Abs(move) > 0.9 {
			t.centre = low/2 + high/2
		}
	}
	return t
}

// tiltedSums are the integrals of cavity × likelihood, times 1, f, f², the
// likelihood's slope, and f times that. Each is measured from the centre.
type tiltedSums struct{ mass, f, ff, slope, fSlope float64 }

// add takes in some nodes, whose logRatio holds their log weights and is overwritten.
// It calls visit, unless that is nil, at each.
func (s *tiltedSums) add(at *nodes, rate float64, visit func(rate, weight float64)) {
	weights, sum := at.logRatio[:at.count], *s
	vecmath.Exp(weights, weights, 1)
	for j, weight := range weights {
		offset, slope := at.offset[j], weight*at.slope[j]
		sum.mass += weight
		sum.f += weight * offset
		sum.ff += weight * offset * offset
		sum.slope += slope
		sum.fSlope += slope * offset
	}
	*s = sum
	for j := 0; visit != nil && j < len(weights); j++ {
		visit(rate*(1+at.growth[j]), weights[j])
	}
}

// matchCount is Discrete.Match for counts. It integrates around the mode of
// cavity × likelihood, since at large counts that is far narrower than the cavity.
//
// By Stein's lemma, the matching site is the regression line of the likelihood's
// slope on f. That needs no difference of two precisions, which would cancel.
func matchCount(c Counting, o Outcome, cavity predictive.Gaussian, r *Row, visit func(rate, weight float64)) (matched Site, logMass float64) {
	if o.Exposure == 0 {
		return Site{Center: cavity.Mean}, 0
	}
	at := &r.nodes
	precision := 1 / max(cavity.Variance, 1e-14)
	t := findCentre(c, o, cavity.Mean, precision)
	fromCavity, sd := t.centre-cavity.Mean, 1/math.Sqrt(t.bend+precision)
	weigh := func() {
		c.changes(o.Y, t.rate, at)
		for j, offset := range at.offset[:at.count] {
			at.logRatio[j] -= offset * (fromCavity + offset/2) * precision
		}
	}
	var sums tiltedSums
	unit := sd                                                  // of the rule's weights
	if skew := t.bend * sd * sd * sd; sd < 0.2 && skew < 0.03 { // as good as Gaussian, as most are in a long series
		at.placeHermite((t.slope-fromCavity*precision)*sd*sd, sd)
		weigh()
		for j := range at.count {
			at.logRatio[j] += narrowRule.logWeights[j/2]
		}
		sums.add(at, t.rate, visit)
	} else {
		// The trapezoid rule's step resolves both the bump and the turn that the likelihood takes within a unit of f.
		const perSD, perUnit, mostNodes = 0.85, 0.4, 40_000
		unit = 1 / math.Hypot(1/(perSD*sd), 1/perUnit)
		negligible := special.Negligible
		if r.Rough {
			unit, negligible = unit*roughStride, roughNegligible/100
		}
		for g, edge := newGrid(unit), 1.0; edge > negligible && g.used < mostNodes; {
			g.next(at)
			weigh()
			sums.add(at, t.rate, visit)
			edge = (at.logRatio[at.count-1] + at.logRatio[at.count-2]) / 100 // the next weights are smaller still
		}
	}
	meanF, meanSlope := sums.f/sums.mass, sums.slope/sums.mass
	matched = Site{
		Center: t.centre + meanF, Slope: t.slope + meanSlope,
		Precision: -(sums.fSlope - sums.f*meanSlope) / (sums.ff - sums.f*meanF),
	}
	logRate := t.centre
	if o.Exposure != 1 {
		logRate += math.Log(o.Exposure)
	}
	atCentre := c.logMass(o.Y, t.rate, logRate) - fromCavity*fromCavity*precision/2
	return matched, atCentre + math.Log(sums.mass*unit*math.Sqrt(precision/(2*math.Pi)))
}
