// Package lbfgs minimises a smooth function within a box, by limited-memory
// BFGS on the free variables and a line search along the projected path.
// gonum's L-BFGS takes no bounds, and cannot step back from a failed evaluation.
package lbfgs

import (
	"context"
	"math"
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
	X           []float64
	Value       float64
	Evaluations int

	f         Func
	low, high []float64
	grad      []float64
	history   []pair
}

// pair is a step and the change in the gradient over it.
type pair struct{ step, change []float64 }

// Start evaluates f at x, moved into the box.
func Start(ctx context.Context, f Func, x, low, high []float64) (*Descent, error) {
	d := &Descent{f: f, low: low, high: high, Evaluations: 1}
	d.X = d.project(slices.Clone(x))
	var err error
	d.Value, d.grad, err = f(ctx, d.X)
	return d, err
}

// Inherit takes over the curvature that other learned on a function that is
// about 1/factor of this one.
func (d *Descent) Inherit(other *Descent, factor float64) {
	d.history = nil
	for _, p := range other.history {
		d.history = append(d.history, pair{p.step, floats.ScaleTo(make([]float64, len(p.change)), factor, p.change)})
	}
}

// Status says why a run ended.
type Status int

// The ways in which a run can end.
const (
	OutOfSteps Status = iota
	Converged         // the projected gradient promises no gain that matters
	Stalled           // it does, but the line search cannot find it
)

// Run takes up to the given number of steps. It ends early when a step gains no
// more than tolerance and the gradient promises no more either, or when the value
// will not fall. Its only error is the context's.
func (d *Descent) Run(ctx context.Context, tolerance float64, steps int) (Status, error) {
	const patience = 3
	smallSteps := 0
	for range steps {
		direction := d.direction()
		promised := -floats.Dot(d.grad, direction)
		if (promised <= tolerance && smallSteps > 0) || (promised <= tolerance/100 && len(d.history) == 0) {
			return Converged, nil
		}
		before := d.Value
		moved := promised > 0 && d.search(ctx, direction, tolerance)
		if err := ctx.Err(); err != nil {
			return OutOfSteps, err
		}
		switch {
		case !moved && promised > 0 && promised <= 10*tolerance:
			return Converged, nil
		case !moved && !d.retryDownhill(ctx, tolerance):
			return d.verdict(tolerance), ctx.Err()
		case before-d.Value > tolerance:
			smallSteps = 0
		default:
			smallSteps++
		}
		if smallSteps == patience {
			return d.verdict(tolerance), nil
		}
	}
	return OutOfSteps, nil
}

// retryDownhill searches along the gradient alone, in case the curvature was
// misleading, and forgets that curvature if it finds a lower point.
func (d *Descent) retryDownhill(ctx context.Context, tolerance float64) bool {
	history := d.history
	if len(history) == 0 {
		return false
	}
	d.history = nil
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

// Polish takes a few whole steps that raise the value by less than slack, and
// ends on the one with the smallest gradient. Near a minimum the gradient still
// has digits after differences of the value have none.
func (d *Descent) Polish(ctx context.Context, slack float64) {
	const steps, patience, flat = 10, 3, 1e-6
	best, ceiling := *d, d.Value+slack
	for step, stale := 0, 0; step < steps && stale < patience && len(d.history) > 0 && best.steepness() > flat; step++ {
		next, err := *d, error(nil)
		next.X = d.project(floats.AddTo(make([]float64, len(d.X)), d.X, d.direction()))
		next.Value, next.grad, err = d.f(ctx, next.X)
		d.Evaluations++
		if err != nil || next.Value > ceiling {
			break
		}
		d.moveTo(next)
		stale++
		if d.steepness() < best.steepness() {
			best, stale = *d, 0
		}
	}
	d.X, d.Value, d.grad = best.X, best.Value, best.grad
}

// steepness returns the largest slope that no bound blocks.
func (d *Descent) steepness() (largest float64) {
	for i, g := range d.grad {
		if !d.blocked(i, -g) {
			largest = max(largest, math.Abs(g))
		}
	}
	return largest
}

func (d *Descent) moveTo(next Descent) {
	step, change := slices.Clone(next.X), slices.Clone(next.grad)
	floats.Sub(step, d.X)
	floats.Sub(change, d.grad)
	d.history = append(d.history[max(0, len(d.history)+1-memory):], pair{step, change})
	d.X, d.Value, d.grad = next.X, next.Value, next.grad
}

func (d *Descent) project(x []float64) []float64 {
	for i := range x {
		x[i] = min(max(x[i], d.low[i]), d.high[i])
	}
	return x
}

// blocked reports whether variable i is on a bound that a move of that sign would cross.
func (d *Descent) blocked(i int, move float64) bool {
	return (move <= 0 && d.X[i] <= d.low[i]) || (move >= 0 && d.X[i] >= d.high[i])
}
