package statespace

import (
	"math"

	"example.com/covary/internal/numeric/vecmath"
)

// matern is a Matérn factor with variance 1, as a cascade of leaky integrators.
// In the scaled time z, each state follows xᵢ′ = xᵢ₊₁ − xᵢ, white noise drives
// the last, and the first is the function. Across a gap z the transition is
// Aᵢⱼ = e⁻ᶻ·zʲ⁻ⁱ/(j − i)!, and the new covariance is Qᵢⱼ = stationaryᵢⱼ·P(n, 2z),
// for the regularised incomplete gamma function P and n = 2·order − 1 − i − j.
// That form has no cancellation, however short the gap.
type matern struct {
	order        int // ν + ½
	length, rate float64
	param        int
}

const maxOrder = 3

// stationary holds the covariance of the states for each order.
var stationary = [maxOrder + 1][]float64{
	1: {1},
	2: {1, 1, 1, 2},
	3: {1, 1, 2. / 3, 1, 4. / 3, 4. / 3, 2. / 3, 4. / 3, 8. / 3},
}

func newMatern(order int, length float64, param int) matern {
	return matern{order, length, min(math.Sqrt(float64(2*order-1))/length, math.MaxFloat64), param}
}

// diffusion returns the variance that the last state gains in a unit of z.
func (m matern) diffusion() float64 { return 2 * stationary[m.order][m.order*m.order-1] }

// forgotten is the gap that stands for all longer ones: A is below 1e-18.
const forgotten = 50

// gaps describes the steps of one Matérn factor along a list of times.
type gaps struct {
	z, decay    []float64
	noiseShares [][2*maxOrder - 1]float64 // Qᵢⱼ/stationaryᵢⱼ at index i + j
}

// discretize fills g for the steps to each of the times, of which there are some.
func (g *gaps) discretize(m matern, from float64, times []float64) {
	n := len(times)
	g.z, g.decay, g.noiseShares = sized(g.z, n), sized(g.decay, n), sized(g.noiseShares, n)
	copy(g.z, times)
	g.z[0] -= from
	vecmath.Axpy(g.z[1:], times[:n-1], -1)
	vecmath.Scale(g.z, g.z, m.rate)
	vecmath.Clamp(g.z, g.z, 0, forgotten)
	vecmath.Exp(g.decay, g.z, -1)
	switch m.order {
	case 1:
		fillNoiseShares[[1]float64](g)
	case 2:
		fillNoiseShares[[2]float64](g)
	default:
		fillNoiseShares[[3]float64](g)
	}
}

// ofOrder makes the order a constant, so that each gets its own compiled loop.
type ofOrder interface {
	[1]float64 | [2]float64 | [3]float64
}

// inverseFactorial holds 1/k!.
var inverseFactorial = func() (table [2*maxOrder + 13]float64) {
	factorial := 1.0
	for k := range table {
		table[k] = 1 / factorial
		factorial *= float64(k + 1)
	}
	return table
}()

// fillNoiseShares fills g.noiseShares. P(n, x) is the tail from n on of the Poisson terms
// e⁻ˣ·xᵏ/k!. The smallest tail is summed directly where it is small, and the
// others add terms to it.
func fillNoiseShares[O ofOrder](g *gaps) {
	var states O
	order := len(states)
	c := (*[14]float64)(inverseFactorial[2*order-1:])
	decay, noiseShares := g.decay[:len(g.z)], g.noiseShares[:len(g.z)]
	for i, z := range g.z {
		x := 2 * z
		x2 := x * x
		t0 := decay[i] * decay[i]
		t1, t2, t3, t4, head, power := t0*x, t0*x2/2, t0*x2*x*(1./6), t0*x2*x2*(1./24), t0, x
		var tail float64
		if x < 0.5 {
			if order > 1 {
				power *= x2
			}
			if order > 2 {
				power *= x2
			}
			x4 := x2 * x2
			high := c[8] + c[9]*x + x2*(c[10]+c[11]*x) + x4*(c[12]+c[13]*x)
			tail = t0 * power * (c[0] + c[1]*x + x2*(c[2]+c[3]*x) + x4*(c[4]+c[5]*x+x2*(c[6]+c[7]*x)+x4*high))
		} else {
			if order > 1 {
				head += t1 + t2
			}
			if order > 2 {
				head += t3 + t4
			}
			tail = 1 - head
		}
		out := &noiseShares[i]
		out[0] = tail
		switch order {
		case 2:
			out[1], out[2] = tail+t2, tail+t2+t1
		case 3:
			out[1], out[2], out[3], out[4] = tail+t4, tail+t4+t3, tail+t4+t3+t2, tail+t4+t3+t2+t1
		}
	}
}

// matrices stores A and Q for gap i.
func (g *gaps) matrices(a, q []float64, order, i int) {
	z, decay := g.z[i], g.decay[i]
	above := [maxOrder]float64{decay, decay * z, decay * z * z / 2}
	for r := range order {
		for c := range order {
			a[r*order+c], q[r*order+c] = 0, stationary[order][r*order+c]*g.noiseShares[i][r+c]
		}
		for c := r; c < order; c++ {
			a[r*order+c] = above[c-r]
		}
	}
}
