package inducing

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/kernels"
)

// gradient differentiates the bound as weighted sums over three sets of kernel
// values. Let E = I − B⁻¹, and let C be twice the weight of each row's missing
// variance in the penalty, which is D⁻¹ unless the problem says otherwise. Each
// mixed column has the features' mean μ, and a = A⁻¹y = D⁻¹·(y − V·μ). The weights are
//
//	on k(X, Z):  (D⁻¹·V·E + (C − D⁻¹)·V + Σ a·μᵀ)·L⁻¹
//	on k(Z, Z):  −½·L⁻ᵀ·(Vᵀ·C·V − E + Σ μ·μᵀ)·L⁻¹
//	on k(x, x):  −½·C
type gradient struct {
	*solution
	mix   linalg.Matrix
	byRow []float64 // may be nil
	// These have a row for each mixed column. Both give V·μ: byFeature from the rows
	// that whiten leaves, and byPoint, which is μᵀ·L⁻¹, from k(X, Z).
	byFeature, byPoint linalg.Matrix
	toWeights          linalg.Matrix // takes a row from whiten to its row of V·E·L⁻¹
}

func (s *solution) Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	grad := make([]float64, len(kernels.Params(s.problem.Kernel))+1)
	g := gradient{solution: s, mix: mix, byRow: byRow, byFeature: linalg.New(mix.Rows, s.z.Len), byPoint: linalg.New(mix.Rows, s.z.Len)}
	if s.z.Len > 0 {
		if err := g.prepare(ctx, grad[:len(grad)-1]); err != nil {
			return nil, err
		}
	}
	parts := make([][]float64, chunks(s.problem.X.Len))
	err := eachChunk(ctx, 0, s.problem.X.Len, func(ctx context.Context, chunk, from, to int) error {
		parts[chunk] = make([]float64, len(grad))
		return eachBlock(from, to, func(from, to int) error { return g.addBlock(ctx, parts[chunk], from, to) })
	})
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		vecmath.Add(grad, grad, part)
	}
	return grad, nil
}

// prepare does the M×M algebra, and adds the share of k(Z, Z) to grad.
func (g *gradient) prepare(ctx context.Context, grad []float64) error {
	mu := g.byFeature
	if err := linalg.MulAdd(ctx, mu, 1, g.mix, linalg.Plain, g.weights, linalg.Plain); err != nil {
		return err
	}
	e := g.inner.Clone()
	if err := linalg.Inverse(ctx, e); err != nil {
		return err
	}
	for i := range e.Rows {
		row := e.Row(i)[:i+1]
		vecmath.Scale(row, row, -1)
		row[i]++
	}
	mirror(e)
	if err := g.addPointsShare(ctx, grad, e, mu); err != nil {
		return err
	}
	if err := g.forWhitenedRows(ctx, e); err != nil {
		return err
	}
	transposeInPlace(e)
	g.toWeights = e
	if err := g.unwhiten(ctx, g.toWeights); err != nil {
		return err
	}
	g.byPoint.CopyFrom(mu)
	if err := g.unwhiten(ctx, g.byPoint); err != nil {
		return err
	}
	return g.forWhitenedRows(ctx, g.byFeature)
}

// addPointsShare adds the weighted sum over k(Z, Z) to grad.
func (g *gradient) addPointsShare(ctx context.Context, grad []float64, e, mu linalg.Matrix) error {
	weights := g.sums.penalised(g.z.Len).Clone()
	for i := range weights.Rows {
		vecmath.Axpy(weights.Row(i)[:i+1], e.Row(i), -1)
	}
	if err := linalg.RankUpdate(ctx, weights, 1, mu, linalg.Transposed); err != nil {
		return err
	}
	mirror(weights)
	if err := bothSides(weights, func(rows linalg.Matrix) error { return g.unwhiten(ctx, rows) }); err != nil {
		return err
	}
	return tile.AddLowerGradient(ctx, grad, g.kernel, g.z, func(dst []float64, i, j int) {
		vecmath.Scale(dst, weights.Row(i)[j:][:len(dst)], -1)
		if j+len(dst) > i {
			dst[i-j] *= 1 + margin
		}
	})
}

// addBlock adds the share of some rows to grad, whose last entry is the noise's.
func (g *gradient) addBlock(ctx context.Context, grad []float64, from, to int) error {
	p, m := &g.problem, g.z.Len
	x, noise := p.X.Slice(from, to), len(grad)-1
	space := linalg.Borrow(3*x.Len, m)
	defer space.Release()
	cross, whitened, weights := space.View(0, 0, x.Len, m), space.View(x.Len, 0, x.Len, m), space.View(2*x.Len, 0, x.Len, m)
	priors, err := kernels.Diag(p.Kernel, x)
	if err != nil {
		return err
	}
	if err := g.project(ctx, cross, whitened, weights, from); err != nil {
		return err
	}
	y, solved, onDiagonal := make([]float64, p.Y.Dim), make([]float64, g.mix.Rows), make([]float64, x.Len)
	for i, prior := range priors {
		precision, row, v := 1/p.NoiseAt(from+i), weights.Row(i), whitened.Row(i)
		onDiagonal[i] = -precision / 2
		if p.MissingWeights != nil {
			// The penalty does not depend on the noise then, so the missing variance drops out of byNoise.
			onDiagonal[i], prior = -p.MissingWeights[from+i], vecmath.Dot(v, v)
		}
		variance := prior - vecmath.Dot(cross.Row(i), row)
		vecmath.Scale(row, row, precision)
		p.Y.Point(y, from+i)
		for r := range solved {
			// The residual must come from the features. The terms of k(x, Z)·byPoint are
			// huge at long lengths, and their rounding is alike in all rows, so it adds up.
			solved[r] = precision * (vecmath.Dot(g.mix.Row(r), y) - vecmath.Dot(v, g.byFeature.Row(r)))
			vecmath.Axpy(row, g.byPoint.Row(r), solved[r])
		}
		byNoise := (vecmath.Dot(solved, solved) + precision*(variance*precision-1)) / 2
		grad[noise] += byNoise
		if g.byRow != nil {
			g.byRow[from+i] = byNoise
		}
	}
	if err := g.addOwnWeights(ctx, weights, whitened, from); err != nil {
		return err
	}
	tile.AddDiagonalGradient(grad[:noise], g.kernel, x, onDiagonal)
	return tile.AddCrossGradient(ctx, grad[:noise], g.kernel, x, g.z, tile.From(weights))
}

// project stores k(x, Z) in cross, what whiten makes of it in whitened, and
// V·E·L⁻¹ in weights, for the rows of the problem from the given one on.
func (g *gradient) project(ctx context.Context, cross, whitened, weights linalg.Matrix, from int) error {
	if g.z.Len == 0 {
		return nil
	}
	if err := tile.Cross(ctx, cross, g.kernel, g.problem.X.Slice(from, from+cross.Rows), g.z); err != nil {
		return err
	}
	whitened.CopyFrom(cross)
	if err := g.whiten(ctx, whitened, g.lead); err != nil {
		return err
	}
	for i := range weights.Rows {
		clear(weights.Row(i))
	}
	return linalg.MulAdd(ctx, weights, 1, whitened, linalg.Plain, g.toWeights, linalg.Plain)
}

// addOwnWeights adds (C − D⁻¹)·V·L⁻¹ to weights, and overwrites v.
func (g *gradient) addOwnWeights(ctx context.Context, weights, v linalg.Matrix, from int) error {
	p := &g.problem
	if p.MissingWeights == nil || g.z.Len == 0 {
		return nil
	}
	if err := g.unwhiten(ctx, v); err != nil {
		return err
	}
	for i := range v.Rows {
		vecmath.Axpy(weights.Row(i), v.Row(i), 2*p.MissingWeights[from+i]-1/p.NoiseAt(from+i))
	}
	return nil
}
