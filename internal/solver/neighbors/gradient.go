package neighbors

import (
	"context"

	"example.com/covary/internal/numeric/lanes"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Gradient differentiates each row's term, −½ ln d − ½ Σᵣ eᵣ²/d, where eᵣ is the
// residual in yᵣ = Y·mixᵣ. With C the covariance of the set and its target, that
// is vᵀ·∂C·u for
//
//	u = (−coefficients, 1)
//	v = (Σᵣ eᵣ²/d − 1)/(2d)·u + (C_set⁻¹·Σᵣ yᵣ·eᵣ/d, 0).
//
// It solves the regressions again, as their factors are too large to keep.
func (s *solution) Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	p, sets := &s.problem, s.layout.earlier
	mixed := solver.Mixed(mix, linalg.Matrix{Rows: p.Y.Dim, Cols: p.Y.Len, Stride: p.Y.Stride, Data: p.Y.Data})
	noise := len(kernels.Params(p.Kernel))
	const apart = 8 // keeps the tasks' sums in different cache lines
	sums := linalg.New(tasksFor(p.X.Len), noise+1+apart)
	var diagonals linalg.Matrix // each set's derivatives by its variables' noise
	if byRow != nil {
		diagonals = linalg.New(p.X.Len, sets.width+1)
	}
	err := s.covariance().regress(ctx, p.X.Len, sets.choose, func(b *batch) {
		grad, along := sums.Row(b.task), b.solveResiduals(mixed)
		for lane := range b.regressions {
			u, v := b.directions(lane, along[lane])
			b.addKernelGradient(grad[:noise], &b.regressions[lane], u, v)
			vecmath.Mul(u, u, v)
			vecmath.Scale(u, u, 1+jitters[b.regressions[lane].attempt])
			grad[noise] += vecmath.Sum(u)
			if byRow != nil {
				copy(diagonals.Row(b.regressions[lane].index), u)
			}
		}
	})
	grad := make([]float64, noise+1)
	for task := range sums.Rows {
		vecmath.Add(grad, grad, sums.Row(task))
	}
	clear(byRow)
	for i := range diagonals.Rows {
		for j, member := range sets.of(i) {
			byRow[member] += diagonals.At(i, j)
		}
		byRow[sets.targets[i]] += diagonals.At(i, len(sets.of(i)))
	}
	return grad, err
}

// solveResiduals leaves the second term of v in the vector, and returns the factor of u in the first.
func (b *batch) solveResiduals(mixed linalg.Matrix) (along lanes.Number) {
	clear(b.vector)
	for lane := range b.regressions {
		r, misfit := &b.regressions[lane], 0.0
		for row := range mixed.Rows {
			y := mixed.Row(row)
			e := r.residual(y)
			weight := e / r.variance
			misfit += e * weight
			for j, member := range r.members {
				b.vector[j][lane] += weight * y[member]
			}
		}
		along[lane] = (misfit - 1) / (2 * r.variance)
	}
	b.factor.Forward(b.vector)
	b.factor.Backward(b.vector)
	return along
}

// directions returns u and v for a lane, in buffers of the batch.
func (b *batch) directions(lane int, along float64) (u, v []float64) {
	coefficients := b.regressions[lane].coefficients
	b.u = resized(b.u, len(coefficients))
	vecmath.Scale(b.u, coefficients, -1)
	b.u, b.v = append(b.u, 1), append(b.extract(b.v, lane), 0)
	vecmath.Axpy(b.v, b.u, along)
	return b.u, b.v
}

// addKernelGradient adds vᵀ·∂K·u to grad. To the left of a band's square on the
// diagonal, each pair stands for its mirror image too.
func (b *batch) addKernelGradient(grad []float64, r *regression, u, v []float64) {
	size := b.gather(r)
	for top, t := range b.bands(0, size) {
		values, weights, end := t.Buffer(), t.Buffer(), t.Y.Len
		clear(weights)
		vecmath.SubtractOuter(weights, end, v[top:end], u[:end])
		vecmath.SubtractOuter(weights, end, u[top:end], v[:top])
		vecmath.Scale(weights, weights, -1)
		for i := top; i < end; i++ {
			weights[(i-top)*end+i] *= 1 + jitters[r.attempt]
		}
		b.whole.Differentiate(values, t, weights, grad)
	}
}
