package lbfgs

import (
	"context"
	"math"
)

// Polish takes a few whole steps that raise the value by less than slack, and
// ends on the one with the smallest gradient. Near a minimum the gradient still
// has digits after differences of the value have none.
func (d *Descent) Polish(ctx context.Context, slack float64) {
	const steps, patience, flat = 10, 3, 1e-6
	best, flattest := d.point, d.steepness()
	ceiling := d.Value + slack
	for step, stale := 0, 0; step < steps && stale < patience && len(d.history) > 0 && flattest > flat; step++ {
		next, err := d.evaluate(ctx, d.direction(), 1)
		if err != nil || next.Value > ceiling {
			break
		}
		d.moveTo(next)
		stale++
		if d.steepness() < flattest {
			best, flattest, stale = next, d.steepness(), 0
		}
	}
	d.point = best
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
