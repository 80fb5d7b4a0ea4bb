package statespace

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAParallelPassGivesTheSerialBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const n = 200
	for _, c := range []struct {
		name      string
		memory    float64
		failAt    func(x float64) bool
		mostSteps int
	}{
		{"short memory", 1e-6, func(float64) bool { return false }, n + 20},
		{"long memory", 0.99, func(float64) bool { return false }, 2 * n},
		{"guesses that fail", 1e-6, func(x float64) bool { return x == 0 }, n + 3},
	} {
		want := []float64{1}
		for i := range n {
			want = append(want, float64(c.memory*want[i])+float64(i+1))
		}
		var steps atomic.Int64
		x := moments{1}
		before, err := runPass(t.Context(), n, x, true, func() segmentStep {
			return func(i int, x moments) error {
				if steps.Add(1); c.failAt(x[0]) {
					return errors.New("bad guess")
				}
				x[0] = float64(c.memory*x[0]) + float64(i+1)
				return nil
			}
		})
		require.NoError(t, err, c.name)
		assert.Equal(t, want, append(before, x...), c.name)
		assert.LessOrEqual(t, int(steps.Load()), c.mostSteps, c.name)
	}
}

func TestAPassReportsATrueFailureInAnySpan(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	failure := errors.New("failure")
	for _, at := range []int{0, 70, 199} {
		_, err := runPass(t.Context(), 200, moments{0}, true, func() segmentStep {
			return func(i int, _ moments) error {
				if i == at {
					return failure
				}
				return nil
			}
		})
		assert.ErrorIs(t, err, failure)
	}
}
