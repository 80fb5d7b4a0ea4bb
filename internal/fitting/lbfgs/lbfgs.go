// Package lbfgs minimises a smooth function within a box, by limited-memory
// BFGS on the free variables and a line search along the projected path.
// gonum's L-BFGS takes no bounds, and cannot step back from a failed evaluation.
package lbfgs

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	memory = 40
	// longestStep caps a move in any variable. The variables are logarithms, and
	// a longer leap mostly lands on a plateau.
	longestStep = 3
)

// Func returns a value and its gradient. An error rejects the point.
type Func func(ctx context.Context, x []float64) (value float64, grad []float64, err error)

// Descent is a minimisation that can be run in stages. It looks only at
// differences of the value, so adding a constant to the function changes nothing.
type Descent struct {
	point
	Evaluations int

	f          Func
	low, high  []float64
	lowest     point // where a run ends, if rounding has let a later step rise
	history    []pair
	inherited  bool    // the history is another function's, and its size is not yet checked
	radius     float64 // the longest move in any variable
	cautious   bool    // the radius follows how steps fare, as in a trust region
	rounding   float64 // the largest error seen in the value
	moves      int     // the steps taken so far
	smallSteps int     // how many of the last steps gained next to nothing
}

type point struct {
	X     []float64
	Value float64
	grad  []float64
}

// Start evaluates f at x, moved into the box.
func Start(ctx context.Context, f Func, x, low, high []float64) (*Descent, error) {
	d := &Descent{f: f, low: low, high: high, radius: longestStep, Evaluations: 1}
	d.X = d.project(slices.Clone(x))
	var err error
	d.Value, d.grad, err = f(ctx, d.X)
	d.lowest = d.point
	return d, err
}

// Inherit takes over the curvature that other learned on a function that is
// about 1/factor of this one. The first step corrects the factor. As the minimum
// should be near, steps are then kept short unless long ones succeed.
func (d *Descent) Inherit(other *Descent, factor float64) {
	d.history = scaled(other.history, factor)
	d.inherited = len(d.history) > 0
	d.cautious, d.radius = true, 1
}

// Status says why a run ended.
type Status int

// The ways in which a run can end.
const (
	Unfinished Status = iota
	Converged         // the projected gradient promises no gain that matters
	Stalled           // it does, but the line search cannot find it
)

// Run takes up to the given number of steps. It ends early when a step gains no
// more than tolerance and the gradient promises no more either, or when the value
// will not fall. After Unfinished, another call goes on as if there had been no
// break. Its only error is the context's.
func (d *Descent) Run(ctx context.Context, tolerance float64, steps int) (Status, error) {
	for range steps {
		status := d.step(ctx, tolerance)
		if err := ctx.Err(); err != nil {
			return Unfinished, err
		}
		if status != Unfinished {
			d.point, d.smallSteps = d.lowest, 0
			return status, nil
		}
	}
	return Unfinished, nil
}

// step tries to take one. It returns Unfinished if there is reason to take another.
func (d *Descent) step(ctx context.Context, tolerance float64) Status {
	const patience = 3
	direction := d.direction()
	promised := -floats.Dot(d.grad, direction)
	spent := promised <= max(tolerance, d.rounding/2) && d.smallSteps > 0
	flat := promised <= tolerance/100 && len(d.history) == 0
	if spent || flat || (d.cautious && d.moves >= patience && promised < d.rounding/2) {
		return d.verdict(tolerance)
	}
	before := d.Value
	moved := promised > 0 && d.search(ctx, direction, tolerance)
	visible := max(tolerance, d.rounding) // the least gain that counts
	switch {
	case !moved && promised > 0 && promised <= 10*visible:
		return d.verdict(tolerance)
	case !moved && !d.retryDownhill(ctx, tolerance):
		return d.verdict(tolerance)
	case before-d.Value > visible || (d.cautious && promised > visible):
		d.smallSteps = 0
	default:
		d.smallSteps++
	}
	// Inherited curvature can be far too high along some variables, and then hides a gain.
	tested := d.cautious && d.moves >= patience
	if tested && before-d.Value < 10*visible && d.ExpectedGain() < tolerance/2 {
		return Converged
	}
	if d.smallSteps == patience {
		return d.verdict(tolerance)
	}
	return Unfinished
}

// retryDownhill searches along the gradient alone, in case the curvature was
// misleading, and forgets that curvature if it finds a lower point.
func (d *Descent) retryDownhill(ctx context.Context, tolerance float64) bool {
	history := d.history
	if len(history) == 0 {
		return false
	}
	d.history, d.inherited = nil, false
	if d.search(ctx, d.direction(), tolerance) {
		return true
	}
	d.history = history
	return false
}

// verdict judges, by the gradient, a run whose value has stopped falling.
func (d *Descent) verdict(tolerance float64) Status {
	if d.ExpectedGain() <= 10*tolerance {
		return Converged
	}
	return Stalled
}

// ExpectedGain returns how far above its minimum the quadratic model puts the
// value: gᵀH⁻¹g/2, over the variables that no bound holds.
func (d *Descent) ExpectedGain() float64 { return -floats.Dot(d.grad, d.direction()) / 2 }

func (d *Descent) moveTo(next point) {
	step, change := slices.Clone(next.X), slices.Clone(next.grad)
	floats.Sub(step, d.X)
	floats.Sub(change, d.grad)
	if floats.Dot(step, change) > 1e-10*floats.Norm(step, 2)*floats.Norm(change, 2) { // else H would be indefinite
		d.history = append(d.history[max(0, len(d.history)+1-memory):], pair{step, change})
	}
	d.point = next
	d.moves++
	if next.Value < d.lowest.Value {
		d.lowest = next
	}
}

func (d *Descent) project(x []float64) []float64 {
	const rounding = 1e-12 // a step aimed at a bound may miss it by this much
	for i := range x {
		if x[i] < d.low[i]+rounding {
			x[i] = d.low[i]
		} else if x[i] > d.high[i]-rounding {
			x[i] = d.high[i]
		}
	}
	return x
}

// blocked reports whether variable i is on a bound that a move of that sign would cross.
func (d *Descent) blocked(i int, move float64) bool {
	return (move <= 0 && d.X[i] <= d.low[i]) || (move >= 0 && d.X[i] >= d.high[i])
}

// InheritSome takes over the curvature that other learned on a function which
// shares some variables with this one: variable i is other's places[i], or new if that is −1.
func (d *Descent) InheritSome(other *Descent, places []int) {
	for _, p := range other.history {
		s, y := make([]float64, len(places)), make([]float64, len(places))
		for i, place := range places {
			if place >= 0 {
				s[i], y[i] = p.s[place], p.y[place]
			}
		}
		if floats.Dot(s, y) > 1e-10*floats.Norm(s, 2)*floats.Norm(y, 2) {
			d.history = append(d.history, pair{s, y})
		}
	}
}
