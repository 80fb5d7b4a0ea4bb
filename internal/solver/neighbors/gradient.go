package neighbors

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Gradient differentiates each row's −½ ln d − ½ Σᵣ eᵣ²/d, where eᵣ is the
// residual in yᵣ = Y·mixᵣ. With C the covariance of the set and its target, that
// is vᵀ·∂C·u for
//
//	u = (−coefficients, 1)
//	v = (Σᵣ eᵣ²/d − 1)/(2d)·u + (C_set⁻¹·Σᵣ yᵣ·eᵣ/d, 0).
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
	err := s.eachTerm(ctx, func(b *batch, t *term) {
		grad := sums.Row(b.task)
		u, v := b.directions(t, mix, mixed)
		b.addKernelGradient(grad[:noise], &t.regression, u, v)
		vecmath.Mul(u, u, v)
		vecmath.Scale(u, u, 1+jitters[t.attempt])
		grad[noise] += vecmath.Sum(u)
		if byRow != nil {
			copy(diagonals.Row(t.index), u)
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

// directions returns u and v, in buffers of the batch. The rows of mixed are the yᵣ.
func (b *batch) directions(t *term, mix, mixed linalg.Matrix) (u, v []float64) {
	size := len(t.members)
	b.u, b.v = resized(b.u, size+1), resized(b.v, size+1)
	vecmath.Scale(b.u[:size], t.coefficients, -1)
	b.u[size] = 1
	clear(b.v)
	var misfit float64
	for r := range mix.Rows {
		e := t.residual(mixed.Row(r))
		misfit += e * e / t.variance
		for c, share := range mix.Row(r) {
			vecmath.Axpy(b.v[:size], t.solved.Row(c), share*e/t.variance)
		}
	}
	vecmath.Axpy(b.v, b.u, (misfit-1)/(2*t.variance))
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
