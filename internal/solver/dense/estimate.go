package dense

import (
	"context"
	"math"
	"math/rand/v2"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// probeCount returns how many random vectors stand in for A⁻¹. With m of them, the
// covariance of the gradient's error is at most the Fisher information over m. Where
// the estimate is zero, the log evidence is then about P/2m below its maximum.
func probeCount(p solver.Problem) int {
	const perParameter = 24
	return perParameter * (len(kernels.Params(p.Kernel)) + 1)
}

// Estimates implements solver.Estimator. The probes take 2mN² operations, and are
// worth their error if that is under half of the inverse's 2N³/3.
func (Solver) Estimates(p solver.Problem) bool {
	const fewestRows = 1000 // below this, the kernel costs more than the inverse
	return p.X.Len >= max(fewestRows, 6*probeCount(p))
}

// estimateInverse replaces the factor L by the mean of uuᵀ, where u = L⁻ᵀz and z holds
// random signs. Its expectation is A⁻¹ (Hutchinson, 1989). The signs are the same in
// every call, so that the gradient is a smooth function of the parameters.
func (e *evaluation) estimateInverse(ctx context.Context) error {
	e.solved() // while L is still there
	probes := linalg.Borrow(probeCount(e.problem), e.factor.Rows)
	defer probes.Release()
	random := rand.New(rand.NewPCG(1, 1))
	size := 1 / math.Sqrt(float64(probes.Rows))
	for r := range probes.Rows {
		row := probes.Row(r)
		for i := range row {
			row[i] = math.Copysign(size, random.Float64()-0.5)
		}
	}
	if err := linalg.SolveRowsTransposed(ctx, e.factor, probes.Matrix); err != nil {
		return err
	}
	for i := range e.factor.Rows {
		clear(e.factor.Row(i)[:i+1])
	}
	return linalg.RankUpdate(ctx, e.factor, 1, probes.Matrix, linalg.Transposed)
}
