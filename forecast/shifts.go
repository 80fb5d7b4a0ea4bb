package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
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

var promisingZ, shiftLR = 2.5, 16.0

// likeliestShift returns the row at which the level most clearly jumps and stays,
// with its score, or 0 if none is worth a fit. It passes over the refused times.
func (p *pilot) likeliestShift(ctx context.Context, refused []float64) (row int, z float64, err error) {
	const fewestRows, mostTried = 12, 30
	scores := p.residuals.stepScores()
	n, tried := len(scores), peaks(scores)
	if n < fewestRows || math.Abs(scores[tried[0]]) < promisingZ {
		return 0, 0, nil
	}
	level, err := p.adjusted(ctx)
	if err != nil {
		return 0, 0, err
	}
	window, passing := max(8, n/10), 0.0
	for _, row := range tried[:min(mostTried, len(tried))] {
		z := math.Abs(scores[row])
		switch t := p.rows.Times[row]; {
		case z < promisingZ:
			return 0, 0, nil
		case slices.Contains(refused, t) || slices.Contains(p.shifts, t):
		case !lasts(level, row, window):
			passing = max(passing, z)
		case n-row < window/2 && passing > 0:
			// It is too early to tell, and larger jumps have passed before.
		default:
			return row, z, nil
		}
	}
	return 0, 0, nil
}

// adjusted returns the values on the best scale, less their seasons, effects and lasting slope.
func (p *pilot) adjusted(ctx context.Context) ([]float64, error) {
	if p.level != nil {
		return p.level, nil
	}
	best := p.best()
	components, err := best.posterior.Components(ctx, design(p.rows, p.inputs))
	if err != nil {
		return nil, err
	}
	p.level = onScale(p.rows.Values, best.model.Transform)
	for i, t := range best.terms {
		if t.role == seasonRole || t.role == effectRole || t.role == shiftRole {
			floats.Sub(p.level, components[i].Mean)
		}
	}
	return p.level, nil
}

// lasts reports whether most of the jump at a row is still there when the
// windows of rows on either side are compared, net of the slope around them.
func lasts(level []float64, row, window int) bool {
	const near, share = 3, 0.5
	before, after := level[max(0, row-window):row], level[row:min(len(level), row+window)]
	jump := median(after[:min(near, len(after))]) - median(before[max(0, len(before)-near):])
	around := level[max(0, row-3*window):min(len(level), row+3*window)]
	lag := max(1, window/2)
	changes := floats.SubTo(make([]float64, len(around)-lag), around[lag:], around[:len(around)-lag])
	drift := median(changes) / float64(lag) * float64(len(before)+len(after)) / 2
	return (median(after)-median(before)-drift)/jump > share
}

// withShift returns the pilot with a shift at t, or nil if the rows do not demand one.
func (p *pilot) withShift(ctx context.Context, t float64) (*pilot, error) {
	s, plain := p.structure, p.best()
	s.shifts = append(slices.Clone(s.shifts), t)
	slices.Sort(s.shifts)
	shifted, err := s.fit(ctx, typical, plain.model.Transform, plain)
	if err != nil {
		return nil, err
	}
	sizes, err := s.coefficients(ctx, shifted)
	if err != nil {
		return nil, err
	}
	// Giving back the Occam factor of the vague prior leaves the likelihood ratio.
	occam := math.Log(vague * shifted.variance / sizes[termID{shiftRole, t}].variance)
	ratio := 2*(shifted.score()-plain.score()) + occam
	if debug {
		println("shift", s.rows.format(t), ratio)
	}
	if !(ratio > shiftLR+2*math.Log(float64(len(s.rows.Times))/100)) {
		return nil, nil
	}
	return newPilot(ctx, s, shifted)
}

var debug bool
