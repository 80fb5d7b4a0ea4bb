package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Shift is a lasting jump in the level.
type Shift struct {
	// Time is that of the first row at the new level.
	Time float64
	// Size is in the units of the values.
	Size float64
}

// stepScores returns, for each row, the test of a step that starts there. The
// variance uᵀPu is only approximated, so these propose and a fit decides.
func (r residuals) stepScores() []float64 {
	const fewestEachSide = 2 // one row alone is an outlier
	n := len(r.z)
	inside, precision := math.Pow(robustSpread(r.sums), 2), median(r.precision)
	inside = max(inside, precision/2) // what a random walk would give
	scores := make([]float64, n)
	for i := fewestEachSide + 1; i <= n-fewestEachSide; i++ {
		nearEnd := precision * float64(i) * float64(n-i) / float64(n) // what noise alone would give
		scores[i] = r.sums[i] / math.Sqrt(min(inside, nearEnd))
	}
	return scores
}

const (
	// promisingZ is the score of a step that earns it a fit.
	promisingZ = 2.7
	// leastRatio is twice the log likelihood ratio that a shift needs in a series of
	// 100 rows. It is far above a single test's, since every row is a candidate.
	leastRatio = 14
)

// likeliestShift returns the row at which the level most clearly jumps and stays,
// with its score, or 0 if none is worth a fit. It passes over the refused times.
func (p *pilot) likeliestShift(ctx context.Context, refused []float64) (row int, z float64, err error) {
	const fewestRows, mostTried, mostOld, lastingShare = 12, 30, 3, 0.5
	scores := p.residuals.stepScores()
	n, tried := len(scores), peaks(scores)
	if n < fewestRows || math.Abs(scores[tried[0]]) < promisingZ {
		return 0, 0, nil
	}
	level, err := p.level(ctx)
	if err != nil {
		return 0, 0, err
	}
	window, othersPassed := max(12, n/6), false
	for _, row := range tried[:min(mostTried, len(tried))] {
		z := math.Abs(scores[row])
		switch t := p.rows.Times[row]; {
		case z < promisingZ:
			return 0, 0, nil
		case row < n-p.window() && len(p.shifts) >= mostOld: // it would take a fit, and hardly change the forecast
		case slices.Contains(refused, t) || slices.Contains(p.shifts, t):
		case !(lastingChange(level, row, window)/jump(level, row) > lastingShare):
			othersPassed = true
		case othersPassed && (n-row < window/2 || !standsOut(level, row, window)):
			// Where larger jumps come and go, the Gaussian model is too easily impressed.
		case p.isLong() && !standsOut(level, row, window/4):
			// So it is by many rows, whose steps are seldom Gaussian. Short windows keep true shifts from hiding each other.
		default:
			return row, z, nil
		}
	}
	return 0, 0, nil
}

// jump returns the change in level over the few rows on either side of one.
func jump(level []float64, row int) float64 {
	const near = 3
	return median(level[row:min(len(level), row+near)]) - median(level[max(0, row-near):row])
}

// lastingChange compares the windows on either side of a row, net of the slope around them.
func lastingChange(level []float64, row, window int) float64 {
	before, after := level[max(0, row-window):row], level[row:min(len(level), row+window)]
	around := level[max(0, row-3*window):min(len(level), row+3*window)]
	lag := max(1, window/2)
	changes := floats.SubTo(make([]float64, len(around)-lag), around[lag:], around[:len(around)-lag])
	drift := median(changes) / float64(lag) * float64(len(before)+len(after)) / 2
	return median(after) - median(before) - drift
}

// standsOut reports whether the lasting change at a row is far beyond those elsewhere.
func standsOut(level []float64, row, window int) bool {
	const farBeyond = 4
	var others []float64
	for i := window; i <= len(level)-window; i += window / 3 {
		if i <= row-window || i >= row+window {
			others = append(others, lastingChange(level, i, window))
		}
	}
	return len(others) > 0 && math.Abs(lastingChange(level, row, window)) > farBeyond*robustSpread(others)
}

// withShift returns the pilot with a shift at t, or p itself if the rows do not demand one.
func (p *pilot) withShift(ctx context.Context, t float64) (*pilot, error) {
	s, plain := p.structure, p.best()
	s.shifts = append(slices.Clone(s.shifts), t)
	slices.Sort(s.shifts)
	shifted, err := s.estimate(ctx, typical, plain.model.Transform, plain)
	if err == nil {
		err = shifted.condition(ctx, s.data())
	}
	if err != nil {
		return nil, err
	}
	sizes, err := s.coefficients(ctx, shifted)
	if err != nil {
		return nil, err
	}
	// Giving back the Occam factor of the vague prior leaves the likelihood ratio.
	occam := math.Log(vague * shifted.variance / sizes[termID{shiftRole, t}].Variance)
	ratio := 2*(shifted.posterior.Evidence().Log+shifted.logPrior-plain.posterior.Evidence().Log-plain.logPrior) + occam
	if !(ratio > leastRatio+2*math.Log(float64(len(s.rows.Times))/100)) {
		return p, nil
	}
	return p.changedTo(ctx, s, shifted)
}

// level returns the values on the best scale, less the seasons, the effects, and the shifts so far.
func (p *pilot) level(ctx context.Context) ([]float64, error) {
	parts, err := p.decomposed(ctx)
	if err != nil {
		return nil, err
	}
	level := parts.remainder(p.rows.Values, p.best().model.Transform)
	return floats.AddTo(level, level, parts.trend), nil
}

// withLoneShift returns the pilot with a shift where one step between two steady levels tells the whole
// story, or else p. A small one hides from the score test, as the level that may wander follows it.
func (p *pilot) withLoneShift(ctx context.Context) (*pilot, error) {
	// The gains are in the sum of squares, in units of the noise's variance. Noise and random walks seldom pass all three.
	const fewestEachSide, overConstant, overLine, mostCorrelation = 8, 36, 6, 0.2
	n := len(p.rows.Times)
	if len(p.shifts) > 0 || n < 3*fewestEachSide || p.isLong() {
		return p, nil
	}
	level, err := p.level(ctx)
	if err != nil {
		return nil, err
	}
	floats.AddConst(-stat.Mean(level, nil), level)
	sums, row, gain := floats.CumSum(make([]float64, n), level), 0, 0.0
	for i := fewestEachSide; i <= n-fewestEachSide; i++ {
		if own := sums[i-1] * sums[i-1] * float64(n) / float64(i*(n-i)); own > gain {
			row, gain = i, own
		}
	}
	if row == 0 {
		return p, nil
	}
	byLine := math.Pow(stat.Correlation(p.rows.Times, level, nil), 2) * floats.Dot(level, level)
	floats.AddConst(-stat.Mean(level[:row], nil), level[:row])
	floats.AddConst(-stat.Mean(level[row:], nil), level[row:])
	noise := floats.Dot(level, level) / float64(n)
	if !(gain > overConstant*noise && gain-byLine > overLine*noise && floats.Dot(level[1:], level[:n-1]) < mostCorrelation*noise*float64(n)) {
		return p, nil
	}
	s := p.structure
	s.shifts = []float64{p.rows.Times[row]}
	return p.changed(ctx, s)
}
