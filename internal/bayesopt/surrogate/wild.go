package surrogate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/bayesopt/domain"
)

const (
	// fewestToJudge is the number of results from which one can be called wild.
	fewestToJudge = 8
	// mostWild is the most that are set aside, as each takes a fit.
	mostWild = 3
	// farGap, in ranges of the other results, parts one that is far from them all.
	farGap = 5
)

// A result is suspect this many standard deviations from its prediction by the others. It is
// wild if, once it has no say in the model's parameters either, it is off by wildSurprise.
// Lower values would set aside the cliffs of real functions.
const suspectSurprise, wildSurprise = 3, 8

// Fit models results among which a few may be wild, as a slip of the pen makes them.
func Fit(ctx context.Context, d Data) (*Model, error) {
	d.Y = slices.Clone(d.Y)
	left, wild := d.telling(len(d.Y)), []int(nil)
	if len(d.Limits) == 0 {
		d.pullInWorst()
	}
	m, err := fit(ctx, d, warps(d.Y, d.Limits))
	for err == nil && len(wild) < mostWild && len(left) >= fewestToJudge {
		at, without, err := d.rows(left).findWild(ctx, m)
		if err != nil {
			return nil, err
		}
		if without == nil {
			break
		}
		wild, m = append(wild, left[at]), without
		left, m.Wild = slices.Delete(left, at, at+1), wild
	}
	return m, err
}

// pullInWorst moves results that are far worse than all the others to just beyond them.
// They may be real, as when training diverges, but only that they are bad matters.
func (d Data) pullInWorst() {
	order := d.byResult()
	for first := max(len(order)*2/3, fewestToJudge-2); first < len(order); first++ {
		worst := d.Y[order[first-1]]
		width := worst - d.Y[order[0]]
		if width > 0 && d.Y[order[first]]-worst > 2*farGap*width {
			for _, i := range order[first:] {
				d.Y[i] = worst + width
			}
			return
		}
	}
}

// FarAhead returns the index of a result that is far lower than all the others, or −1.
func FarAhead(y []float64) int {
	if len(y) < fewestToJudge {
		return -1
	}
	sorted := slices.Sorted(slices.Values(y))
	if width := sorted[len(y)-1] - sorted[1]; width == 0 || sorted[1]-sorted[0] <= farGap*width {
		return -1
	}
	return floats.MinIdx(y)
}

// findWild returns the index of a wild result and the model without it, or else no model.
func (d Data) findWild(ctx context.Context, m *Model) (int, *Model, error) {
	suspects, err := d.suspects(ctx, m)
	for _, i := range suspects {
		others := d.rows(slices.Delete(d.telling(len(d.Y)), i, i+1))
		without, err := fit(ctx, others, warps(others.Y, d.Limits))
		if err != nil {
			return 0, nil, err
		}
		expected, _ := without.At(d.X[i])
		if without.miss(expected, d.Y[i]) >= wildSurprise*math.Hypot(expected.SD, without.Noise()) {
			return i, without, nil
		}
	}
	return 0, nil, err
}

// miss returns how far y lies from a belief, on the model's scale. Near or beyond
// the pole that would be without limit, so the warp's tangent stands in for it.
func (m *Model) miss(expected Normal, y float64) float64 {
	byTangent := (y - m.Warp.Invert(expected.Mean)) / m.Warp.Stretch(expected.Mean)
	return min(math.Abs(m.Warp.Apply(y)-expected.Mean), math.Abs(byTangent))
}

// suspects returns the indices of the results that are most in doubt: one that is too good, and one that is too bad.
// The former may be a find, until runs near it say otherwise.
func (d Data) suspects(ctx context.Context, m *Model) (found []int, err error) {
	z, err := m.surprises(ctx)
	if err != nil {
		return nil, err
	}
	// A slip that matters is large beside the spread of the results, which is 1. A smaller one is detail that the kernel misses.
	stands := func(at int) bool { return math.Abs(z[at]) > suspectSurprise && z[at]*z[at] > math.Abs(m.weights[at]) }
	rows, lowest, highest := d.telling(mostConditioned), floats.MinIdx(z), floats.MaxIdx(z)
	if i := FarAhead(d.Y); i >= 0 && d.isSurrounded(i) {
		found = append(found, i)
	} else if stands(lowest) && d.isSurrounded(rows[lowest]) {
		found = append(found, rows[lowest])
	}
	if stands(highest) {
		found = append(found, rows[highest])
	}
	return found, nil
}

// isSurrounded reports whether run i has been repeated, or two others lie near it.
func (d Data) isSurrounded(i int) bool {
	const near, same = 0.1, 0.005
	space, neighbours := domain.Space{Axes: d.Axes}, 0
	for other, x := range d.X {
		if other != i && space.Near(x, d.X[i], near) {
			if neighbours++; neighbours == 2 || space.Near(x, d.X[i], same) {
				return true
			}
		}
	}
	return false
}
