package surrogate

import (
	"context"
	"math"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// Normal is the belief about one value. It also holds derivatives by the mean and by the standard deviation.
type Normal struct{ Mean, SD float64 }

// Predictor is a [Posterior] or a [Blend].
type Predictor interface {
	Predict(ctx context.Context, x [][]float64) ([]Normal, error)
	At(x []float64) (Normal, func(gradient []float64, by Normal))
}

// Beliefs returns, for each point, that of each model.
func Beliefs[P Predictor](ctx context.Context, models []P, x [][]float64) ([][]Normal, error) {
	all, room := make([][]Normal, len(x)), make([]Normal, len(x)*len(models))
	for i := range all {
		all[i] = room[i*len(models):][:len(models)]
	}
	for m, model := range models {
		predicted, err := model.Predict(ctx, x)
		if err != nil {
			return nil, err
		}
		for i := range all {
			all[i][m] = predicted[i]
		}
	}
	return all, nil
}

// Posterior is a kernel conditioned on some runs. Unlike package gp's, it gives the
// slopes of its mean and standard deviation along all axes, in a few microseconds.
type Posterior struct {
	kernel
	x       [][]float64
	y       []float64
	noises  []float64     // of each run
	runs    points.Set    // x, column by column
	factor  linalg.Matrix // L, where L·Lᵀ = A is the covariance of y
	level   float64       // the prior mean
	weights []float64     // A⁻¹(y − level)
}

// jitter is the least noise, as a share of the kernel's variance. It keeps A positive definite.
const jitter = 1e-10

func columnsOf(x [][]float64, dimensions int) points.Set {
	set := points.New(len(x), dimensions)
	for j := range dimensions {
		column := set.Column(j)
		for i := range x {
			column[i] = x[i][j]
		}
	}
	return set
}

// pessimism is how far the prior mean lies from the estimated one toward the worst result. With none, runs are
// drawn to the corners of a space of many inputs (De Ath, Fieldsend and Everson, 2020); with 1, they stay too near home.
const pessimism = 0.5

// condition returns the posterior given the results y at x. A level of NaN is estimated.
func (k kernel) condition(ctx context.Context, x [][]float64, y, noises []float64, level float64) (*Posterior, error) {
	n := len(x)
	p := &Posterior{kernel: k, x: x, y: y, noises: noises, runs: columnsOf(x, len(k.axes)), factor: linalg.New(n, n)}
	work := make([]float64, 2*n)
	for i := range x {
		row := p.factor.Row(i)[:i+1]
		k.covariances(row, nil, work, x[i], p.runs.Slice(0, i+1))
		row[i] += max(noises[i], jitter*k.variance)
	}
	if err := linalg.Cholesky(ctx, p.factor); err != nil {
		return nil, err
	}
	p.weights = slices.Clone(y)
	p.forward(p.weights)
	ones := slices.Repeat([]float64{1}, n)
	p.forward(ones)
	if p.level = level; math.IsNaN(level) {
		mean := vecmath.Dot(ones, p.weights) / vecmath.Dot(ones, ones) // by generalised least squares
		p.level = mean + pessimism*max(0, slices.Max(y)-mean)
	}
	vecmath.Axpy(p.weights, ones, -p.level)
	p.backward(p.weights)
	return p, nil
}

// forward replaces v by L⁻¹v.
func (p *Posterior) forward(v []float64) {
	for i := range v {
		row := p.factor.Row(i)
		v[i] = (v[i] - vecmath.Dot(row[:i], v[:i])) / row[i]
	}
}

// backward replaces v by L⁻ᵀv.
func (p *Posterior) backward(v []float64) {
	for i := len(v) - 1; i >= 0; i-- {
		row := p.factor.Row(i)
		v[i] /= row[i]
		vecmath.Axpy(v[:i], row[:i], -v[i])
	}
}

// Noise returns the standard deviation of a result about the function.
func (p *Posterior) Noise() float64 { return math.Sqrt(p.noise) }

// sd returns the standard deviation that is left where L⁻¹k(runs, x) is the given vector.
func (p *Posterior) sd(solved []float64) float64 {
	const rounding = 1e-13
	return math.Sqrt(max(p.variance-vecmath.Dot(solved, solved), rounding*p.variance))
}

// Predict returns the belief about the function at each point.
func (p *Posterior) Predict(ctx context.Context, x [][]float64) ([]Normal, error) {
	const block = 128
	beliefs, work := make([]Normal, 0, len(x)), make([]float64, 2*len(p.x))
	scratch := linalg.Borrow(block, len(p.x))
	defer scratch.Release()
	for some := range slices.Chunk(x, block) {
		rows, first := scratch.View(0, 0, len(some), len(p.x)), len(beliefs)
		for i := range some {
			p.covariances(rows.Row(i), nil, work, some[i], p.runs)
			beliefs = append(beliefs, Normal{Mean: p.level + vecmath.Dot(rows.Row(i), p.weights)})
		}
		if err := linalg.SolveRows(ctx, p.factor, rows); err != nil {
			return nil, err
		}
		for i := range some {
			beliefs[first+i].SD = p.sd(rows.Row(i))
		}
	}
	return beliefs, ctx.Err()
}

// At returns the belief at x, and a function for the chain rule: given the derivatives of
// something by that belief, it adds the derivatives by x to a gradient.
func (p *Posterior) At(x []float64) (Normal, func(gradient []float64, by Normal)) {
	n := len(p.x)
	buffer := make([]float64, 4*n)
	solved, slopes, work := buffer[:n], buffer[n:2*n], buffer[2*n:]
	p.covariances(solved, slopes, work, x, p.runs)
	belief := Normal{Mean: p.level + vecmath.Dot(solved, p.weights)}
	p.forward(solved)
	belief.SD = p.sd(solved)
	return belief, func(gradient []float64, by Normal) {
		// With k = k(runs, x), the mean changes by weightsᵀ·dk and the standard deviation by −(A⁻¹k)ᵀ·dk/sd.
		byDistance := work[:n]
		vecmath.Scale(byDistance, solved, -by.SD/belief.SD)
		p.backward(byDistance)
		vecmath.Axpy(byDistance, p.weights, by.Mean)
		vecmath.Mul(byDistance, byDistance, slopes)
		total := vecmath.Sum(byDistance)
		for j, a := range p.axes {
			if !a.Unordered {
				gradient[j] += (total*x[j] - vecmath.Dot(byDistance, p.runs.Column(j))) / (p.lengths[j] * p.lengths[j])
			}
		}
	}
}

// Believe returns the posterior after the function has turned out to equal its mean at the points x. That
// leaves the mean as it is, and nothing to learn there (the kriging believer of Ginsbourger et al., 2010).
func (p *Posterior) Believe(ctx context.Context, x [][]float64) (*Posterior, error) {
	beliefs, err := p.Predict(ctx, x)
	if err != nil || len(x) == 0 {
		return p, err
	}
	y, noises := slices.Clone(p.y), slices.Clone(p.noises)
	for _, b := range beliefs {
		y, noises = append(y, b.Mean), append(noises, leastNoise)
	}
	return p.condition(ctx, slices.Concat(p.x, x), y, noises, p.level)
}

// Explained returns the share of the results' variance, which is 1, that each one's prediction from the others accounts for.
func (p *Posterior) Explained(ctx context.Context) (float64, error) {
	precisions, err := linalg.InverseDiagonal(ctx, p.factor)
	share := 1.0
	for i, precision := range precisions {
		miss := p.weights[i] / precision
		share -= miss * miss / float64(len(precisions))
	}
	return share, err
}

// surprises returns how many standard deviations each result lies above its prediction from the others.
func (p *Posterior) surprises(ctx context.Context) ([]float64, error) {
	z, err := linalg.InverseDiagonal(ctx, p.factor)
	for i := range z {
		z[i] = p.weights[i] / math.Sqrt(z[i])
	}
	return z, err
}
