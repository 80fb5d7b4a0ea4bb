package lbfgs

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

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
	d.moveTo(best)
	return true
}
