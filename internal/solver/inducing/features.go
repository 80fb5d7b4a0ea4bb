package inducing

import (
	"context"
	"fmt"
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// These are shares of a point's own variance.
const (
	// margin raises the diagonal of k(Z, Z) by a little more than rounding can
	// lower it. That only lowers the bound, where rounding might raise it.
	margin = 0x1p-48
	// determined is what the other points may leave of one that is dropped. It is
	// close to the margin, since the bound jumps by what a dropped point explained.
	determined = 1e-14
	// duplicate is the same for a single other point. The difference of such a
	// pair is a feature of full size, with few right digits.
	duplicate = 1e-8
)

// features maps inputs to v = L⁻¹·k(Z, x).
type features struct {
	kernel tile.Kernel
	z      points.Set // the points that are kept, in the order of their pivots
	lower  linalg.Matrix
	// lead is how many features have to be whitened row by row. With those taken
	// out, the others are so well conditioned that whitening their sums afterwards,
	// which costs nothing per row, loses no more digits than k(x, x) − v·v does.
	lead int
	// ofRows, unless empty, holds the features of all the rows of a workspace's problems.
	ofRows linalg.Matrix
}

func newFeatures(ctx context.Context, k kernels.Kernel, z points.Set) (*features, error) {
	f := &features{kernel: solver.Tiled(k)}
	correlation := linalg.New(z.Len, z.Len)
	if err := tile.Cross(ctx, correlation, f.kernel, z, z); err != nil {
		return nil, err
	}
	deviations, err := normalise(correlation)
	if err != nil {
		return nil, err
	}
	factors, pivots, err := linalg.PivotedCholesky(ctx, distinct(correlation), func(dst []float64, j int) error {
		copy(dst, correlation.Row(j))
		return nil
	}, determined, z.Len)
	if err != nil {
		return nil, err
	}
	m := len(pivots)
	f.z, f.lower = z.Pick(pivots), linalg.New(m, m)
	for j, factor := range factors {
		for i := j; i < m; i++ {
			f.lower.Set(i, j, factor[pivots[i]]*deviations[pivots[i]])
		}
		left, last := factor[pivots[j]], factors[m-1][pivots[m-1]]
		if left*left > min(10*last, 1e3*last*last) {
			f.lead = j + 1
		}
	}
	return f, nil
}

// normalise turns a covariance into a correlation with the margin on its
// diagonal, and returns the standard deviations. A point without variance gets zeros.
func normalise(a linalg.Matrix) (deviations []float64, err error) {
	deviations, scales := make([]float64, a.Rows), make([]float64, a.Rows)
	for i := range a.Rows {
		j := points.FirstNotFinite(a.Row(i))
		if j >= 0 {
			return nil, fmt.Errorf("%w: the kernel is %v between inducing points %d and %d (counted from 0); "+
				"check its parameters and the size of x", fault.ErrModel, a.At(i, j), i, j)
		}
		if a.At(i, i) > 0 {
			deviations[i] = math.Sqrt(a.At(i, i))
			scales[i] = 1 / deviations[i]
		}
	}
	for i, scale := range scales {
		vecmath.Scale(a.Row(i), a.Row(i), scale)
		vecmath.Mul(a.Row(i), a.Row(i), scales)
		if scale > 0 {
			a.Set(i, i, 1+margin)
		}
	}
	return deviations, nil
}

// distinct returns the diagonal, with 0 for each near duplicate of an earlier
// point. Near is judged by how far apart the points are at all, since under a
// large constant or a long length all of them are closely correlated.
func distinct(correlation linalg.Matrix) []float64 {
	var spread float64
	for _, rho := range correlation.Row(0) {
		spread = max(spread, 1-rho*rho)
	}
	diagonal := make([]float64, correlation.Rows)
	for i := range diagonal {
		diagonal[i] = correlation.At(i, i)
		for j, rho := range correlation.Row(i)[:i] {
			if diagonal[j] > 0 && 1-rho*rho < duplicate*spread {
				diagonal[i] = 0
			}
		}
	}
	return diagonal
}

// whiten turns rows of k(x, Z) into rows whose first lead entries are features,
// and whose others are what those leave of the covariance.
func (f *features) whiten(ctx context.Context, rows linalg.Matrix, lead int) error {
	if lead == 0 {
		return nil
	}
	rest, head := f.z.Len-lead, rows.View(0, 0, rows.Rows, lead)
	if err := linalg.SolveRows(ctx, f.lower.View(0, 0, lead, lead), head); err != nil || rest == 0 {
		return err
	}
	return linalg.MulAdd(ctx, rows.View(0, lead, rows.Rows, rest), -1, head, linalg.Plain, f.lower.View(lead, 0, rest, lead), linalg.Transposed)
}

// trailing returns the corner of L that whiten leaves to be applied.
func (f *features) trailing(lead int) linalg.Matrix {
	return f.lower.View(lead, lead, f.z.Len-lead, f.z.Len-lead)
}

// unwhiten replaces each row r by r·L⁻¹. That turns weights on the features into weights on k(Z, x).
func (f *features) unwhiten(ctx context.Context, rows linalg.Matrix) error {
	return linalg.SolveRowsTransposed(ctx, f.lower, rows)
}

// forWhitenedRows turns rows of weights on the features into weights on what
// whiten leaves when it stops at f.lead.
func (f *features) forWhitenedRows(ctx context.Context, rows linalg.Matrix) error {
	if f.lead == f.z.Len {
		return nil
	}
	return linalg.SolveRowsTransposed(ctx, f.trailing(f.lead), rows.View(0, f.lead, rows.Rows, f.z.Len-f.lead))
}

// whitenedFor returns f, or a copy that whitens every feature row by row if the
// rows of p count unequally. The variance that each row misses is needed then.
func (f *features) whitenedFor(p solver.Problem) *features {
	if p.NoiseVar == nil && p.MissingWeights == nil && f.ofRows.Rows == 0 {
		return f
	}
	full := *f
	full.lead = f.z.Len
	return &full
}

// fillRows stores what whiten makes of the problem's rows from the given one on.
func (f *features) fillRows(ctx context.Context, dst linalg.Matrix, x points.Set, from, lead int) error {
	if f.ofRows.Rows > 0 {
		dst.CopyFrom(f.ofRows.View(from, 0, dst.Rows, dst.Cols))
		return nil
	}
	if err := tile.Cross(ctx, dst, f.kernel, x.Slice(from, from+dst.Rows), f.z); err != nil {
		return err
	}
	return f.whiten(ctx, dst, lead)
}

// at stores the features of x under the kernel k, which is the whole or a summand.
func (f *features) at(ctx context.Context, dst linalg.Matrix, k tile.Kernel, x points.Set) error {
	if err := tile.Cross(ctx, dst, k, x, f.z); err != nil {
		return err
	}
	return f.whiten(ctx, dst, f.z.Len)
}
