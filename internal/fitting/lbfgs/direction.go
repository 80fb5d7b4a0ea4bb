package lbfgs

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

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
		s, y := masked(p.step), masked(p.change)
		if floats.Dot(s, y) > 1e-10*floats.Norm(s, 2)*floats.Norm(y, 2) {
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
