package linalg

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/parallel"
)

// ragged straddles the tile, the strip, the panel and the block.
var ragged = []int{1, 2, 3, 4, 5, 11, 12, 13, 26, 63, 147, 241, 277}

// onBothPaths runs test on the Go micro-kernels and, where it can run, the assembly.
func onBothPaths(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	defer func(was bool) { useAssembly = was }(useAssembly)
	if useAssembly {
		t.Run("assembly", func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
	useAssembly = false
	t.Run("portable", func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
}

// random returns a view with a margin all round, which must stay as it is.
func random(t testing.TB, rng *rand.Rand, rows, cols int) Matrix {
	const margin = 1e100
	whole := Wrap(rows+2, cols+2, make([]float64, (rows+2)*(cols+2)))
	inside := func(at int) bool {
		i, j := at/whole.Stride, at%whole.Stride
		return i > 0 && i <= rows && j > 0 && j <= cols
	}
	for at := range whole.Data {
		if whole.Data[at] = margin; inside(at) {
			whole.Data[at] = 2*rng.Float64() - 1
		}
	}
	t.Cleanup(func() {
		for at, v := range whole.Data {
			if v != margin && !inside(at) {
				t.Fatalf("wrote outside a %d×%d matrix", rows, cols)
			}
		}
	})
	return whole.View(1, 1, rows, cols)
}

// definite returns a well-conditioned lower triangle, with NaN above it.
func definite(t testing.TB, rng *rand.Rand, n int) Matrix {
	a := random(t, rng, n, n)
	for i := range n {
		a.Set(i, i, a.At(i, i)+2+2*math.Sqrt(float64(n)))
		for j := i + 1; j < n; j++ {
			a.Set(i, j, math.NaN())
		}
	}
	return a
}

func triangle(m Matrix) blas64.Triangular {
	return blas64.Triangular{N: m.Rows, Stride: m.Stride, Data: m.Data, Uplo: blas.Lower, Diag: blas.NonUnit}
}

func requireClose(t *testing.T, want, got Matrix, lowerOnly bool) {
	t.Helper()
	var worst, largest float64
	for i := range want.Rows {
		for j, v := range want.Row(i) {
			if j <= i || !lowerOnly {
				worst, largest = max(worst, math.Abs(v-got.At(i, j))), max(largest, math.Abs(v))
			}
		}
	}
	require.True(t, worst <= 2e-14*largest, "%d×%d: off by %g of %g", want.Rows, want.Cols, worst, largest)
}

func TestFactorAndInversesMatchGonum(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range ragged {
			got := definite(t, rng, n)
			want := got.Clone()
			lapack64.Potrf(blas64.Symmetric{N: n, Stride: want.Stride, Data: want.Data, Uplo: blas.Lower})
			require.NoError(t, Cholesky(t.Context(), got))
			requireClose(t, want, got, true)

			got.CopyFrom(want) // NaN above the diagonal again
			wantLower, gotLower := want.Clone(), want.Clone()
			lapack64.Trtri(triangle(wantLower))
			require.NoError(t, InvertLower(t.Context(), gotLower))
			requireClose(t, wantLower, gotLower, true)

			diagonal, err := InverseDiagonal(t.Context(), got)
			require.NoError(t, err)
			requireClose(t, want, got, true)

			lapack64.Potri(triangle(want))
			requireClose(t, Matrix{Rows: n, Cols: 1, Stride: want.Stride + 1, Data: want.Data}, Wrap(n, 1, diagonal), false)
			require.NoError(t, Inverse(t.Context(), got))
			requireClose(t, want, got, true)
		}
	})
}

func TestSolvesMatchGonum(t *testing.T) {
	solves := map[blas.Transpose]func(context.Context, Matrix, Matrix) error{blas.Trans: SolveRows, blas.NoTrans: SolveRowsTransposed}
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range ragged {
			l := definite(t, rng, n)
			for _, rows := range []int{1, 3, 4, 13, 55} {
				for op, solve := range solves {
					got := random(t, rng, rows, n)
					want := got.Clone()
					blas64.Trsm(blas.Right, op, 1, triangle(l), want.Dense().RawMatrix())
					require.NoError(t, solve(t.Context(), l, got))
					requireClose(t, want, got, false)
				}
			}
		}
	})
}

func TestProductsMatchGonum(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		operand := func(rows, cols int) (Matrix, Op, mat.Matrix) {
			if rng.IntN(2) == 0 {
				m := random(t, rng, rows, cols)
				return m, Plain, m.Dense()
			}
			m := random(t, rng, cols, rows)
			return m, Transposed, m.Dense().T()
		}
		expected := func(c Matrix, a, b mat.Matrix) Matrix {
			var want mat.Dense
			want.Mul(a, b)
			want.Scale(-0.7, &want)
			want.Add(&want, c.Dense())
			return Wrap(want.RawMatrix().Rows, want.RawMatrix().Cols, want.RawMatrix().Data)
		}
		size := func() int { return ragged[rng.IntN(len(ragged))] }
		for range 80 {
			rows, cols, depth := size(), size(), size()
			a, opA, denseA := operand(rows, depth)
			b, opB, denseB := operand(depth, cols)
			c := random(t, rng, rows, cols)
			want := expected(c, denseA, denseB)
			require.NoError(t, MulAdd(t.Context(), c, -0.7, a, opA, b, opB))
			requireClose(t, want, c, false)

			c = random(t, rng, rows, rows)
			want = expected(c, denseA, denseA.T())
			require.NoError(t, RankUpdate(t.Context(), c, -0.7, a, opA))
			requireClose(t, want, c, true)
		}
	})
}

func TestCholeskyNamesTheFirstBadPivot(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for _, row := range []int{1, 12, 131, 309} {
			spoilers := []func(a Matrix){
				func(a Matrix) { a.Set(row, row, -1) },
				func(a Matrix) { a.Set(row, 0, math.NaN()) },
				func(a Matrix) { a.Set(row, row, math.Inf(1)) },
				func(a Matrix) { // a repeat of the row before, whose pivot is only rounding
					copy(a.Row(row), a.Row(row - 1)[:row])
					a.Set(row, row, a.At(row-1, row-1))
				},
			}
			for _, spoil := range spoilers {
				a := definite(t, rng, 310)
				spoil(a)
				require.Equal(t, &PivotError{Row: row}, Cholesky(t.Context(), a))
			}
		}
	})
}

// routines runs everything on a triangle and on rows as long as its own.
var routines = []func(ctx context.Context, l, b Matrix) error{
	func(ctx context.Context, l, b Matrix) error { return RankUpdate(ctx, l, 0.1, b, Transposed) },
	func(ctx context.Context, l, _ Matrix) error { return Cholesky(ctx, l) },
	SolveRows,
	SolveRowsTransposed,
	func(ctx context.Context, l, b Matrix) error {
		diagonal, err := InverseDiagonal(ctx, l)
		for i := range min(1, b.Rows) {
			copy(b.Row(i), diagonal)
		}
		return err
	},
	func(ctx context.Context, l, _ Matrix) error { return Inverse(ctx, l) },
	func(ctx context.Context, l, b Matrix) error { return MulAdd(ctx, l, 1, b, Transposed, b, Plain) },
}

func TestBitsDependNeitherOnTheCoresNorOnAVX512(t *testing.T) {
	run := func(cores int) (entries []float64) {
		ctx := parallel.WithWorkers(t.Context(), cores)
		rng := rand.New(rand.NewPCG(1, 2))
		l, b := definite(t, rng, 409), random(t, rng, 157, 409)
		for _, routine := range routines {
			require.NoError(t, routine(ctx, l, b))
		}
		for i := range l.Rows {
			entries = append(entries, l.Row(i)[:i+1]...)
		}
		return append(entries, b.Data...)
	}
	serial := run(1)
	assert.True(t, slices.Equal(serial, run(2)))
	assert.True(t, slices.Equal(serial, run(7)))

	defer func(was bool) { useAVX512 = was }(useAVX512)
	useAVX512 = false
	assert.True(t, slices.Equal(serial, run(1)))
}

func TestEmptyMatricesAndCancellation(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	rng := rand.New(rand.NewPCG(1, 2))
	for _, routine := range routines {
		assert.NoError(t, routine(t.Context(), New(0, 0), New(5, 0)))
		assert.NoError(t, routine(t.Context(), definite(t, rng, 5), New(0, 5)))
		assert.ErrorIs(t, routine(cancelled, definite(t, rng, 250), New(20, 250)), context.Canceled)
	}
}

func TestCopyLowerFillsOnlyTheCorner(t *testing.T) {
	src, dst := definite(t, rand.New(rand.NewPCG(1, 2)), 150), New(151, 151)
	require.NoError(t, CopyLower(t.Context(), dst, src))
	requireClose(t, src, dst, true)
	assert.Zero(t, dst.At(0, 1))
	assert.Zero(t, dst.At(150, 0))
}
