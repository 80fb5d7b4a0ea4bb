package vecmath

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSmallMatrixRoutinesAtEveryWidth(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		const rows, stride = 5, 41
		for cols := range 39 {
			m, x, y := uniform(rng, rows*stride, -1, 1), uniform(rng, rows, -1, 1), uniform(rng, stride, -1, 1)
			wantSum, wantLess := slices.Clone(y), slices.Clone(m)
			clear(wantSum[:cols])
			for i := range rows {
				for j := range cols {
					wantSum[j] += x[i] * m[i*stride+j]
					wantLess[i*stride+j] -= x[i] * y[j]
				}
			}
			sum := slices.Clone(y)
			CombineRows(sum[:cols], m, stride, x)
			require.InDeltaSlice(t, wantSum, sum, 1e-14)
			SubtractOuter(m, stride, x, y[:cols])
			require.InDeltaSlice(t, wantLess, m, 1e-15)
		}
	})
}

func TestSubtractBothOutersIsExactlySymmetric(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 11 {
			m, x, y := slices.Repeat([]float64{0.3}, n*n+1), uniform(rng, n, -1, 1), uniform(rng, n, -1, 1)
			SubtractBothOuters(m, x, y)
			require.Equal(t, 0.3, m[n*n])
			for i := range n {
				for j := range n {
					require.Equal(t, m[j*n+i], m[i*n+j])
					require.InDelta(t, 0.3-x[i]*y[j]-y[i]*x[j], m[i*n+j], 1e-15)
				}
			}
		}
	})
}
