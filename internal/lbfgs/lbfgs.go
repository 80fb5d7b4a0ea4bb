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

// Run takes up to the given number of steps. It reports convergence once the
// value stops falling by more than tolerance a step, or cannot fall at all.
// Its only error is the context's.
func (d *Descent) Run(ctx context.Context, tolerance float64, steps int) (converged bool, err error) {
	quiet := 0
	for range steps {
		direction := d.direction()
		promised := -floats.Dot(d.grad, direction)
		if (promised <= tolerance && quiet > 0) || (promised <= tolerance/100 && len(d.history) == 0) {
			return true, nil
		}
		before := d.Value
		moved := promised > 0 && d.search(ctx, direction, tolerance)
		if err := ctx.Err(); err != nil {
			return false, err
		}
		switch {
		case !moved && (len(d.history) == 0 || (promised > 0 && promised <= 10*tolerance)):
			return true, nil
		case !moved:
			d.history = nil // the curvature misleads, so try straight downhill
		case before-d.Value > tolerance:
			quiet = 0
		default:
			if quiet++; quiet == 3 {
				return true, nil
			}
		}
	}
	return false, nil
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

// direction returns the quasi-Newton step, holding still the variables that it
// or the gradient would push through a bound.
func (d *Descent) direction() []float64 {
	free := make([]float64, len(d.X))
	for i, g := range d.grad {
		if !d.blocked(i, -g) {
			free[i] = 1
		}
	}
	for {
		step, settled := d.newtonStep(free), true
		for i, move := range step {
			if free[i] == 1 && move != 0 && d.blocked(i, move) {
				free[i], settled = 0, false
			}
		}
		if settled {
			return step
		}
	}
}

// newtonStep is the two-loop recursion (Nocedal and Wright, algorithm 7.4) on
// the variables where free is 1.
func (d *Descent) newtonStep(free []float64) []float64 {
	masked := func(v []float64) []float64 { return floats.MulTo(make([]float64, len(v)), v, free) }
	step := masked(d.grad)
	floats.Scale(-1, step)
	var pairs []pair
	for _, p := range d.history {
		if s, y := masked(p.step), masked(p.change); floats.Dot(s, y) > 1e-10*floats.Norm(s, 2)*floats.Norm(y, 2) {
			pairs = append(pairs, pair{s, y})
		}
	}
	if len(pairs) == 0 {
		floats.Scale(1/max(1, floats.Norm(step, 2)), step)
		return step
	}
	alphas := make([]float64, len(pairs))
	for i, p := range slices.Backward(pairs) {
		alphas[i] = floats.Dot(p.step, step) / floats.Dot(p.step, p.change)
		floats.AddScaled(step, -alphas[i], p.change)
	}
	last := pairs[len(pairs)-1]
	floats.Scale(floats.Dot(last.step, last.step)/floats.Dot(last.step, last.change), step)
	for i, p := range pairs {
		floats.AddScaled(step, alphas[i]-floats.Dot(p.change, step)/floats.Dot(p.step, p.change), p.step)
	}
	return step
}

// search looks along the projected direction for a point that meets the weak
// Wolfe conditions, moves to the lowest that it saw, and reports whether it moved.
func (d *Descent) search(ctx context.Context, direction []float64, tolerance float64) bool {
	const decrease, curvature, tries = 1e-4, 0.9, 20
	longest := longestStep / floats.Norm(direction, math.Inf(1))
	slope := floats.Dot(d.grad, direction)
	best := *d
	for t, try := min(1, longest), 0; try < tries && ctx.Err() == nil; try++ {
		x := d.project(floats.AddScaledTo(make([]float64, len(d.X)), d.X, t, direction))
		step := floats.SubTo(make([]float64, len(x)), x, d.X)
		value, grad, err := d.f(ctx, x)
		d.Evaluations++
		if err == nil && value < best.Value && value <= d.Value+decrease*floats.Dot(d.grad, step) {
			shortened := t < min(1, longest)
			best.X, best.Value, best.grad = x, value, grad
			if shortened || t >= longest || floats.Dot(grad, step) >= curvature*floats.Dot(d.grad, step) {
				break
			}
			t = min(4*t, longest)
			continue
		}
		if best.Value < d.Value || -slope*t < tolerance {
			break
		}
		shrink := 0.25
		if err == nil { // the minimum of the parabola through what is known
			shrink = min(max(-slope*t/(2*(value-d.Value-slope*t)), 0.05), 0.5)
		}
		t *= shrink
	}
	if best.Value == d.Value {
		return false
	}
	step, change := slices.Clone(best.X), slices.Clone(best.grad)
	floats.Sub(step, d.X)
	floats.Sub(change, d.grad)
	d.history = append(d.history[max(0, len(d.history)+1-memory):], pair{step, change})
	d.X, d.Value, d.grad = best.X, best.Value, best.grad
	return true
}
