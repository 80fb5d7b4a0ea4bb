package lbfgs

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// search looks along the projected direction for a point that meets the weak
// Wolfe conditions, moves to the lowest that it saw, and reports whether it moved.
// It gives up on steps that promise less than tolerance, or than rounding hides.
func (d *Descent) search(ctx context.Context, direction []float64, tolerance float64) bool {
	const sufficientDecrease, flattening, tries = 1e-4, 0.9, 20
	longest := d.radius / floats.Norm(direction, math.Inf(1))
	slope := floats.Dot(d.grad, direction)
	first := min(1, longest)
	best, bestLength := d.point, 0.0
	for t, try := first, 0; try < tries && ctx.Err() == nil; try++ {
		next, err := d.evaluate(ctx, direction, t)
		step := floats.SubTo(make([]float64, len(d.X)), next.X, d.X)
		promised := -floats.Dot(d.grad, step)
		if err == nil && next.Value < best.Value && next.Value <= d.Value-sufficientDecrease*promised {
			best, bestLength = next, t
			stillSteep := -floats.Dot(next.grad, step) > flattening*promised
			if t < first || t >= longest || !stillSteep {
				break
			}
			t = min(4*t, longest)
			continue
		}
		if bestLength > 0 {
			break
		}
		// Near the minimum, a step that the gradients vouch for is taken (Hager and Zhang's approximate Wolfe condition).
		if err == nil && d.measureRounding(next, step) && d.cautious {
			best, bestLength = next, t
			break
		}
		shrink := 0.25
		if err == nil {
			// The minimum of the parabola through both values and the first slope.
			shrink = min(max(-slope*t/(2*(next.Value-d.Value-slope*t)), 0.05), 0.5)
		}
		if -slope*t < max(tolerance, d.rounding) {
			break
		}
		t *= shrink
	}
	if bestLength == 0 {
		return false
	}
	d.adjustRadius(bestLength/longest, bestLength < first)
	d.calibrate(best, direction, bestLength)
	d.moveTo(best)
	return true
}

// adjustRadius follows a step that took that share of the radius.
func (d *Descent) adjustRadius(share float64, shortened bool) {
	switch {
	case !d.cautious:
	case shortened:
		d.radius = max(0.1, d.radius*min(1, 2*share))
	case share > 0.9:
		d.radius = min(longestStep, 1.5*d.radius)
	}
}

// evaluate returns the point that lies t times the direction away, moved into the box.
func (d *Descent) evaluate(ctx context.Context, direction []float64, t float64) (p point, err error) {
	p.X = d.project(floats.AddScaledTo(make([]float64, len(d.X)), d.X, t, direction))
	p.Value, p.grad, err = d.f(ctx, p.X)
	d.Evaluations++
	return p, err
}

// measureRounding notes, and reports, a rise in the value over a step so short that the
// function is quadratic on it, if the gradients at its two ends deny that rise.
// An ill-conditioned evidence loses its digits long before its gradient does.
func (d *Descent) measureRounding(next point, step []float64) bool {
	const short = 0.03
	byGradients := (floats.Dot(d.grad, step) + floats.Dot(next.grad, step)) / 2
	denied := floats.Norm(step, math.Inf(1)) < short && byGradients < 0
	if denied {
		d.rounding = max(d.rounding, next.Value-d.Value)
	}
	return denied
}

// calibrate scales inherited curvature to agree with the first step on this
// function (Oren and Luenberger's self-scaling). The direction solves B·p = −g,
// so a step s = t·p has sᵀBs = −t·gᵀs, where the truth is sᵀy.
func (d *Descent) calibrate(next point, direction []float64, t float64) {
	if !d.inherited {
		return
	}
	d.inherited = false
	slope := floats.Dot(d.grad, direction)
	factor := (floats.Dot(next.grad, direction) - slope) / (-t * slope)
	d.history = scaled(d.history, min(max(factor, 0.1), 10))
}
