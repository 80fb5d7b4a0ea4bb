package lbfgs

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// direction returns a step that lowers the quadratic model within the box, and
// moves no variable by more than the radius.
//
// It walks towards the model's minimum. A variable that meets a limit on the way
// is held there, and the minimum is found again for the others. Merely to cut
// that variable's move short would throw the step out of a narrow valley.
func (d *Descent) direction() []float64 {
	if len(d.history) == 0 {
		return d.downhill()
	}
	m := model{h: inverseHessian{d.history, initialInverse(d.history)}, held: make([]bool, len(d.X))}
	m.minimum = m.h.times(d.grad)
	floats.Scale(-1, m.minimum)
	for i, g := range d.grad {
		if d.blocked(i, -g) {
			m.hold(i, 0)
		}
	}
	step := make([]float64, len(d.X))
	for {
		first, limit, fraction := -1, 0.0, 1.0
		for i, target := range m.minimum {
			reachable := min(max(target, d.low[i]-d.X[i], -d.radius), d.high[i]-d.X[i], d.radius)
			share := (reachable - step[i]) / (target - step[i])
			if !m.held[i] && reachable != target && share < fraction {
				first, limit, fraction = i, reachable, share
			}
		}
		if first < 0 {
			return m.minimum
		}
		for i, target := range m.minimum {
			step[i] += fraction * (target - step[i])
		}
		m.hold(first, limit)
	}
}

// downhill returns the projected gradient's opposite, at most 1 long.
func (d *Descent) downhill() []float64 {
	step := make([]float64, len(d.X))
	for i, g := range d.grad {
		if !d.blocked(i, -g) {
			step[i] = -g
		}
	}
	floats.Scale(1/max(1, floats.Norm(step, 2)), step)
	return step
}

// model is the quadratic model of the function, with some variables held.
type model struct {
	h       inverseHessian
	minimum []float64 // as a step from the current point
	held    []bool
	// taken are the columns that holding has taken out of H: what is left is H − Σ v·vᵀ.
	taken [][]float64
}

// hold fixes variable i's move. The algebra is that of conditioning a Gaussian,
// with mean minimum and covariance H, on one of its variables.
func (m *model) hold(i int, move float64) {
	unit := make([]float64, len(m.minimum))
	unit[i] = 1
	column := m.h.times(unit)
	for _, v := range m.taken {
		floats.AddScaled(column, -v[i], v)
	}
	for j, held := range m.held {
		if held { // where only rounding is left
			column[j] = 0
		}
	}
	if variance := column[i]; variance > 0 {
		floats.AddScaled(m.minimum, (move-m.minimum[i])/variance, column)
		floats.Scale(1/math.Sqrt(variance), column)
		m.taken = append(m.taken, column)
	}
	m.minimum[i], m.held[i] = move, true
}
