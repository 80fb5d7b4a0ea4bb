package inducing

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/kernels"
)

// gradient differentiates the bound as weighted sums over three sets of kernel
// values. With E = I − B⁻¹, and for each mixed column the features' mean μ and
// a = A⁻¹y = D⁻¹·(y − V·μ), the weights are
//
//	on k(X, Z):  (D⁻¹·V·E + Σ a·μᵀ)·L⁻¹
//	on k(Z, Z):  −½·L⁻ᵀ·(B − I − E + Σ μ·μᵀ)·L⁻¹
//	on k(x, x):  −½/D
type gradient struct {
	*solution
	mix       linalg.Matrix
	byRow     []float64     // may be nil
	byPoint   linalg.Matrix // μᵀ·L⁻¹, a row for each mixed column
	toWeights linalg.Matrix // takes a row from whiten to its row of V·E·L⁻¹
}

func (s *solution) Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	grad := make([]float64, len(kernels.Params(s.problem.Kernel))+1)
	g := gradient{solution: s, mix: mix, byRow: byRow, byPoint: linalg.New(mix.Rows, s.z.Len)}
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
	m := g.z.Len
	unwhiten := func(rows linalg.Matrix) error { return linalg.SolveRowsTransposed(ctx, g.lower, rows) }
	if err := linalg.MulAdd(ctx, g.byPoint, 1, g.mix, linalg.Plain, g.weights, linalg.Plain); err != nil {
		return err
	}
	e, within := g.inner.Clone(), g.sums.gram.View(0, 0, m, m).Clone()
	if err := linalg.Inverse(ctx, e); err != nil {
		return err
	}
	for i := range m {
		row := e.Row(i)[:i+1]
		vecmath.Scale(row, row, -1)
		row[i]++
		vecmath.Axpy(within.Row(i)[:i+1], row, -1)
	}
	if err := linalg.RankUpdate(ctx, within, 1, g.byPoint, linalg.Transposed); err != nil {
		return err
	}
	mirror(within)
	if err := bothSides(within, unwhiten); err != nil {
		return err
	}
	err := tile.AddLowerGradient(ctx, grad, g.kernel, g.z, func(dst []float64, i, j int) {
		vecmath.Scale(dst, within.Row(i)[j:][:len(dst)], -1)
		if j+len(dst) > i {
			dst[i-j] *= 1 + margin
		}
	})
	if err != nil {
		return err
	}
	mirror(e)
	if g.lead < m {
		if err := linalg.SolveRowsTransposed(ctx, g.trailing(g.lead), e.View(0, g.lead, m, m-g.lead)); err != nil {
			return err
		}
	}
	g.toWeights = within
	transpose(g.toWeights, e)
	if err := unwhiten(g.toWeights); err != nil {
		return err
	}
	return unwhiten(g.byPoint)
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
	if err := g.project(ctx, cross, whitened, weights, x); err != nil {
		return err
	}
	y, solved, onDiagonal := make([]float64, p.Y.Dim), make([]float64, g.mix.Rows), make([]float64, x.Len)
	for i, prior := range priors {
		precision, row := 1/p.NoiseAt(from+i), weights.Row(i)
		variance := prior - vecmath.Dot(cross.Row(i), row)
		vecmath.Scale(row, row, precision)
		p.Y.Point(y, from+i)
		for r := range solved {
			solved[r] = precision * (vecmath.Dot(g.mix.Row(r), y) - vecmath.Dot(cross.Row(i), g.byPoint.Row(r)))
			vecmath.Axpy(row, g.byPoint.Row(r), solved[r])
		}
		byNoise := (vecmath.Dot(solved, solved) + precision*(variance*precision-1)) / 2
		grad[noise] += byNoise
		if g.byRow != nil {
			g.byRow[from+i] = byNoise
		}
		onDiagonal[i] = -precision / 2
	}
	tile.AddDiagonalGradient(grad[:noise], g.kernel, x, onDiagonal)
	return tile.AddCrossGradient(ctx, grad[:noise], g.kernel, x, g.z, tile.From(weights))
}

// project stores k(x, Z) in cross and V·E·L⁻¹ in weights.
func (g *gradient) project(ctx context.Context, cross, scratch, weights linalg.Matrix, x points.Set) error {
	if g.z.Len == 0 {
		return nil
	}
	if err := tile.Cross(ctx, cross, g.kernel, x, g.z); err != nil {
		return err
	}
	scratch.CopyFrom(cross)
	if err := g.whiten(ctx, scratch, g.lead); err != nil {
		return err
	}
	for i := range weights.Rows {
		clear(weights.Row(i))
	}
	return linalg.MulAdd(ctx, weights, 1, scratch, linalg.Plain, g.toWeights, linalg.Plain)
}
