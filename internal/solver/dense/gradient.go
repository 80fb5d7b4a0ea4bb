package dense

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

func (s *solution) Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	if err := allow(s.problem, 2); err != nil {
		return nil, err
	}
	factor := linalg.Borrow(s.factor.Rows, s.factor.Rows)
	defer factor.Release()
	if err := linalg.CopyLower(ctx, factor.Matrix, s.factor); err != nil {
		return nil, err
	}
	if err := linalg.Inverse(ctx, factor.Matrix); err != nil {
		return nil, err
	}
	return s.gradientFrom(ctx, factor.Matrix, mix, byRow)
}

// gradientFrom returns ½ Σᵢⱼ Wᵢⱼ ∂Aᵢⱼ, with W = Σᵣ aᵣaᵣᵀ − A⁻¹ and aᵣ = A⁻¹Y·mixᵣ
// (Rasmussen and Williams, equation 5.9). W exists only tile by tile.
func (s *solution) gradientFrom(ctx context.Context, inverse, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	p, a := s.problem, solver.Mixed(mix, s.solved())
	weights := func(dst []float64, i, j int) {
		vecmath.Scale(dst, inverse.Row(i)[j:][:len(dst)], -1)
		for r := range a.Rows {
			vecmath.Axpy(dst, a.Row(r)[j:][:len(dst)], a.At(r, i))
		}
		if j+len(dst) > i {
			dst[i-j] *= 1 + s.summary.Jitter
		}
	}
	noise := len(kernels.Params(p.Kernel))
	grad := make([]float64, noise+1)
	var diagonal [1]float64
	for i := range p.X.Len {
		weights(diagonal[:], i, i)
		grad[noise] += diagonal[0] / 2
		if byRow != nil {
			byRow[i] = diagonal[0] / 2
		}
	}
	return grad, tile.AddLowerGradient(ctx, grad[:noise], solver.Tiled(p.Kernel), p.X, weights)
}
