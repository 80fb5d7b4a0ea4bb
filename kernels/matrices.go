package kernels

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
)

// Check reports whether k's parameters and settings are valid, and whether it
// can take the rows of x as inputs. With a nil x it checks k alone.
func Check(k Kernel, x mat.Matrix) error {
	_, err := inputs(lift(k), x)
	return err
}

// Gram returns the N×N matrix k(xᵢ, xⱼ) for the rows of x, computed on all
// cores in O(N²) time and memory. A matrix above 32 GiB is refused.
func Gram(k Kernel, x mat.Matrix) (*mat.SymDense, error) {
	t := lift(k)
	rows, err := inputs(t, x)
	if err != nil {
		return nil, err
	}
	gram, err := allocate(rows.Len, rows.Len)
	if err != nil {
		return nil, err
	}
	if err := tile.Lower(context.Background(), gram, t, rows); err != nil {
		return nil, err
	}
	return gram.Symmetric(), checkFinite(gram)
}

// Cross returns the N×M matrix k(xᵢ, yⱼ) for the rows of x and y, computed on
// all cores in O(NM) time and memory. A matrix above 32 GiB is refused.
func Cross(k Kernel, x, y mat.Matrix) (*mat.Dense, error) {
	t := lift(k)
	left, right, err := pairedInputs(t, x, y)
	if err != nil {
		return nil, err
	}
	cross, err := allocate(left.Len, right.Len)
	if err != nil {
		return nil, err
	}
	if err := tile.Cross(context.Background(), cross, t, left, right); err != nil {
		return nil, err
	}
	return cross.Dense(), checkFinite(cross)
}

// Diag returns the prior variances k(xᵢ, xᵢ) for the rows of x, in O(N) time.
func Diag(k Kernel, x mat.Matrix) ([]float64, error) {
	t := lift(k)
	rows, err := inputs(t, x)
	if err != nil {
		return nil, err
	}
	diag, point := make([]float64, rows.Len), make([]float64, rows.Dim)
	for i := range diag {
		rows.Point(point, i)
		diag[i] = t.Eval(point, point)
	}
	return diag, nil
}

// Gradient returns Σᵢⱼ wᵢⱼ ∂k(xᵢ, yⱼ)/∂θ for each parameter θ, in the order of
// [Params]. That is the gradient of any function of Cross(k, x, y) whose own
// derivative is w. It takes O(NM) time and builds no matrix.
func Gradient(k Kernel, w, x, y mat.Matrix) ([]float64, error) {
	t := lift(k)
	left, right, err := pairedInputs(t, x, y)
	if err != nil {
		return nil, err
	}
	if rows, cols := points.Dims(w); rows != left.Len || cols != right.Len {
		return nil, fmt.Errorf("%w: the weights are %d×%d for %d×%d pairs", ErrData, rows, cols, left.Len, right.Len)
	}
	grad := make([]float64, t.size())
	err = tile.AddCrossGradient(context.Background(), grad, t, left, right, func(dst []float64, i, j int) {
		for offset := range dst {
			dst[offset] = w.At(i, j+offset)
		}
	})
	return grad, err
}

func inputs(t term, x mat.Matrix) (points.Set, error) {
	rows, err := points.View(x)
	if err != nil {
		return rows, err
	}
	return rows, t.check(rows)
}

func pairedInputs(t term, x, y mat.Matrix) (left, right points.Set, err error) {
	left, err = inputs(t, x)
	if err != nil {
		return left, right, err
	}
	right, err = inputs(t, y)
	if err == nil && left.Len > 0 && right.Len > 0 && left.Dim != right.Dim {
		err = fmt.Errorf("%w: one set of points has %d columns and the other %d", ErrData, left.Dim, right.Dim)
	}
	return left, right, err
}

func allocate(rows, cols int) (linalg.Matrix, error) {
	const maxEntries = 1 << 32
	if float64(rows)*float64(cols) > maxEntries {
		return linalg.Matrix{}, fmt.Errorf("%w: a %d×%d matrix is above 32 GiB; call Cross on blocks of rows", ErrTooLarge, rows, cols)
	}
	return linalg.Wrap(rows, cols, make([]float64, rows*cols)), nil
}

func checkFinite(m linalg.Matrix) error {
	if at := points.FirstNotFinite(m.Data); at >= 0 {
		return fault.InRows(ErrModel, "the kernel is not finite: it is %v between %v; check its parameters and the size of x",
			m.Data[at], fault.Pair{at / m.Cols, at % m.Cols})
	}
	return nil
}
