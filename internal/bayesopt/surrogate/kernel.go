package surrogate

import (
	"math"

	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/domain"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// kernel is variance × Matérn 5/2 on the ordered axes × Hamming on the others, with
// the noise. The results that it models are standardised.
type kernel struct {
	axes            []domain.Axis
	variance, noise float64
	lengths         []float64 // of each axis
	smooth          bool      // RBF takes the place of Matérn
	noiseHeld       bool      // a fit leaves the noise as it is
}

// The priors are log-normal. Shorter lengths explore more, and converge later. These gave the least regret
// on twenty simulated problems of 2 to 15 inputs; half or twice any of them differs by little more than chance.
const (
	lengthMedian, lengthSpread = 0.2, 1.2 // for one axis, in its range
	leastSteps                 = 1.5      // a median on an axis of few values spans at least so many
	levelMedian, levelSpread   = 4, 1.5   // for one axis, over its number of levels
	varianceSpread             = 1.5
	noiseMedian, noiseSpread   = 1e-4, 4 // wide enough for a simulation and for a lab

	leastNoise, firstNoise = 1e-7, 1e-2
)

// prior returns the belief about the length of axis j. Distances grow with the root of the number of axes, so
// lengths must too, or no two runs would seem related (Hvarfner, Hellsten and Nardi, 2024).
func (k kernel) prior(j int) optimize.Belief {
	const manyLevels = 16 // beyond that, the runs of different levels would no longer inform each other
	dimensions, count := float64(len(k.axes)), k.axes[j].Count()
	if k.axes[j].Unordered { // the Hamming kernel adds distances, not their squares
		return optimize.Belief{Median: levelMedian / min(count, manyLevels) * dimensions, Spread: levelSpread}
	}
	return optimize.Belief{Median: max(lengthMedian, leastSteps/count) * math.Sqrt(dimensions), Spread: lengthSpread}
}

// firstKernel is where a fit starts.
func firstKernel(axes []domain.Axis) kernel {
	k := kernel{axes: axes, variance: 1, noise: firstNoise, lengths: make([]float64, len(axes))}
	for j := range axes {
		k.lengths[j] = k.prior(j).Median
	}
	return k
}

// split returns the indices of the ordered axes, and of the others.
func (k kernel) split() (ordered, unordered []int) {
	for j, a := range k.axes {
		if a.Unordered {
			unordered = append(unordered, j)
		} else {
			ordered = append(ordered, j)
		}
	}
	return ordered, unordered
}

// model returns k as package gp has it, and a belief about each parameter.
func (k kernel) model() (gp.Model, []optimize.Belief) {
	factors := []kernels.Kernel{kernels.Constant(k.variance)}
	beliefs := []optimize.Belief{{Median: 1, Spread: varianceSpread}}
	add := func(columns []int, build func(...float64) kernels.Kernel) {
		var lengths []float64
		for _, j := range columns {
			lengths, beliefs = append(lengths, k.lengths[j]), append(beliefs, k.prior(j))
		}
		if len(columns) == len(k.axes) {
			factors = append(factors, build(lengths...))
		} else if len(columns) > 0 {
			factors = append(factors, kernels.Select(columns, build(lengths...)))
		}
	}
	ordered, unordered := k.split()
	if k.smooth {
		add(ordered, kernels.RBF)
	} else {
		add(ordered, kernels.Matern52)
	}
	add(unordered, kernels.Hamming)
	m := gp.Model{Kernel: kernels.Product(factors...), Noise: gp.BoundedNoise(k.noise, leastNoise, 0), Trend: gp.ConstantTrend(), Solver: gp.Dense{}}
	if k.noiseHeld {
		return m, append(beliefs, optimize.Belief{})
	}
	return m, append(beliefs, optimize.Belief{Median: noiseMedian, Spread: noiseSpread})
}

// with returns k with the parameters of a model that it gave.
func (k kernel) with(m gp.Model) kernel {
	params := m.Params()
	ordered, unordered := k.split()
	k.variance, k.noise, k.lengths = params[0].Value, params[len(params)-1].Value, make([]float64, len(k.axes))
	for at, j := range append(ordered, unordered...) {
		k.lengths[j] = params[1+at].Value
	}
	return k
}

// covariances sets dst to those of x with each run. Unless it is nil, it sets slopes so that the derivative of
// dst[i] by an ordered x[j] is slopes[i]·(x[j] − runs[i][j])/length[j]². The work has room for two values a run.
func (k kernel) covariances(dst, slopes, work []float64, x []float64, runs points.Set) {
	n := runs.Len
	distances, decay := work[:n], work[n:2*n]
	clear(distances)
	clear(decay)
	for j, a := range k.axes {
		column := runs.Column(j)
		if !a.Unordered {
			vecmath.Quadratic(dst, column, -x[j]/k.lengths[j], 1/k.lengths[j], 0)
			vecmath.MulAdd(distances, dst, dst)
			continue
		}
		step := 1 / k.lengths[j]
		for i, code := range column {
			if code != x[j] {
				decay[i] += step
			}
		}
	}
	if k.smooth {
		vecmath.Axpy(decay, distances, 0.5)
		vecmath.Exp(decay, decay, -1)
		vecmath.Scale(dst, decay, k.variance)
		if slopes != nil {
			vecmath.Scale(slopes, dst, -1)
		}
		return
	}
	vecmath.Sqrt(distances, distances, 5)
	vecmath.Add(decay, decay, distances)
	vecmath.Exp(decay, decay, -1)
	vecmath.Quadratic(dst, distances, k.variance, k.variance, k.variance/3)
	vecmath.Mul(dst, dst, decay)
	if slopes != nil {
		vecmath.Quadratic(slopes, distances, -5*k.variance/3, -5*k.variance/3, 0)
		vecmath.Mul(slopes, slopes, decay)
	}
}
