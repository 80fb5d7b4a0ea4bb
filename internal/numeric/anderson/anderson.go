// Package anderson finds a fixed point x = g(x) by Anderson acceleration (Walker
// and Ni, 2011). Each step goes from the combination of the last few points
// whose residuals g(x) − x most nearly cancel.
package anderson

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/numeric/vecmath"
)

// ErrUnsettled says that the iteration did not converge.
var ErrUnsettled = errors.New("it did not settle")

const (
	maxRounds = 300
	// Rounding sets a floor under the residual. One that is this small, and has
	// not fallen for that many rounds, has reached it.
	nearlySettled, patience = 1e-4, 6
	// Where the noise is a billionth of the variance the floor is higher, and a longer wait must show it.
	longPatience = 40
	// A solve in a sequence may end at the coarsest residual, if its last round changed the
	// objective by only this share. Fifteen fits of labels, outliers and varying noise then took
	// 36% fewer rounds, and 8% more steps to the same maxima.
	settledShare, coarsest = 0.001, 0.03
	// shortest is the least damping. If even that step does not raise the objective, rounding hides what is left to gain.
	shortest = 1e-6
)

// Map is the function g, with what is known about it.
type Map struct {
	// Apply stores g(x) in next. It returns an objective at x, which is stationary at the fixed point.
	Apply func(x, next []float64) (objective float64, err error)
	// Ascent says that a short enough step toward g(x) raises an objective. Only
	// such steps are then taken, so that the end is a maximum and not a saddle.
	Ascent bool
	// Confine, unless nil, replaces the entries of an extrapolated point that are
	// out of bounds by those of the plain step.
	Confine func(extrapolated, plain []float64)
	// Damping is the share of the residual that a plain step takes.
	Damping float64
	// Sequence, unless nil, links this solve to those of nearby maps before it.
	Sequence *Sequence
	// Check, unless nil, has the last word on the x that g was last applied to.
	Check func(x []float64) error
	// Relative measures the residual of an entry beyond ±1 as a share of that entry.
	Relative bool
	// Coasts lets Solve end one step beyond that x, if the residual there should be within tolerance.
	Coasts bool
}

// Solve moves x until no entry of g(x) − x is above tolerance. The last call of
// Apply was with the x that it leaves. In a [Sequence] it may stop sooner.
func (m Map) Solve(x []float64, tolerance float64) error {
	it := iteration{Map: m, x: x, history: newHistory(len(x)), residual: make([]float64, len(x)), damping: m.Damping}
	if !m.Ascent && (m.Sequence == nil || m.Sequence.Next == nil) {
		it.plainSteps = 2 // g is far from linear at a first guess
	}
	if s := m.Sequence; s != nil {
		if s.history != nil {
			it.history, s.history.x = s.history, nil
		}
		s.history = it.history
	}
	smallest, stalled := math.Inf(1), 0
	var before float64 // the last round's size
	for range maxRounds {
		objective, err := m.Apply(x, it.residual)
		if it.overshot(objective, err) {
			it.retreat()
			continue
		}
		if err != nil {
			return err
		}
		vecmath.Axpy(it.residual, x, -1)
		var size float64
		for i, v := range it.residual {
			if m.Relative {
				v /= max(1, math.Abs(x[i]))
			}
			if v = math.Abs(v); v > size || math.IsNaN(v) {
				size = v
			}
		}
		stalled++
		if size < 0.9*smallest {
			smallest, stalled = size, 0
		}
		atFloor := (size < nearlySettled && stalled >= patience) || (size < coarsest && (stalled >= longPatience || m.Ascent && it.damping < shortest))
		if size <= tolerance || it.servesSequence(size, objective) || atFloor {
			return it.finish(objective, false)
		}
		if m.Coasts && size*size < tolerance*before {
			return it.finish(objective, true)
		}
		before = size
		if !(size <= math.MaxFloat64) {
			break
		}
		it.advance(objective)
	}
	return ErrUnsettled
}

// iteration is the state of Solve.
type iteration struct {
	Map
	x, residual []float64
	history     *history
	damping     float64
	plainSteps  int // still to be taken before any extrapolation

	// Of the last point that was accepted:
	objective, norm float64
}

// finish checks x, and takes the next step for a sequence or, if asked, from x itself.
func (it *iteration) finish(objective float64, coast bool) error {
	if it.Check != nil {
		if err := it.Check(it.x); err != nil {
			return err
		}
	}
	if s := it.Sequence; s != nil {
		s.Next, s.objective = append(s.Next[:0], it.x...), objective
		it.x, coast = s.Next, true
	}
	if coast {
		it.advance(objective)
	}
	return nil
}

// servesSequence reports whether the objective has settled beside its change since the last solve.
func (it *iteration) servesSequence(size, objective float64) bool {
	s := it.Sequence
	return s != nil && s.Next != nil && it.history.x != nil && size < coarsest &&
		math.Abs(objective-it.objective) < settledShare*math.Abs(objective-s.objective)
}

// overshot reports whether the step to x is to be taken back.
func (it *iteration) overshot(objective float64, err error) bool {
	if it.history.x == nil || it.damping < shortest || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return false
	}
	rounding := 1e-10 * (1 + math.Abs(it.objective))
	return err != nil || (it.Ascent && !(objective >= it.objective-rounding))
}

// retreat replaces an extrapolation by a plain step, and a plain step by a shorter one.
func (it *iteration) retreat() {
	if it.history.size() == 0 {
		it.damping /= 3
	}
	it.history.forget()
	floats.AddScaledTo(it.x, it.history.x, it.damping, it.history.residual)
}

// advance accepts x, and moves on from it.
func (it *iteration) advance(objective float64) {
	norm := math.Sqrt(vecmath.Dot(it.residual, it.residual))
	diverging := !it.Ascent && it.history.x != nil && norm > 1.5*it.norm
	// While plain steps do this well, the older points only mislead.
	racing := (norm < 0.03*it.norm || it.plainSteps > 0) && it.history.size() == 0
	it.plainSteps--
	it.objective, it.norm = objective, norm
	it.history.add(it.x, it.residual, !racing)
	if diverging {
		it.history.forget()
		it.damping = max(it.damping/2, 0.1)
	} else {
		it.damping = min(it.damping*1.2, it.Damping)
	}
	vecmath.Axpy(it.x, it.residual, it.damping)
	if it.history.size() == 0 {
		return
	}
	plain := it.residual // the history has its own copy
	copy(plain, it.x)
	it.history.extrapolate(it.x, it.damping)
	if it.Confine != nil {
		it.Confine(it.x, plain)
	}
}
