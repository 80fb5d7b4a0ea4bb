package lbfgs

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func rosenbrock(_ context.Context, p []float64) (float64, []float64, error) {
	x, valley := p[0], p[1]-p[0]*p[0]
	return (1-x)*(1-x) + 100*valley*valley, []float64{-2*(1-x) - 400*x*valley, 200 * valley}, nil
}

func TestFindsTheMinimum(t *testing.T) {
	fenced := func(ctx context.Context, p []float64) (float64, []float64, error) {
		if p[0] > 1.01 || p[1] > 1.2 {
			return 0, nil, errors.New("rejected")
		}
		return rosenbrock(ctx, p)
	}
	for name, c := range map[string]struct {
		f          Func
		high, want []float64
	}{
		"inside the box":         {rosenbrock, []float64{5, 5}, []float64{1, 1}},
		"on a bound":             {rosenbrock, []float64{0.5, 5}, []float64{0.5, 0.25}},
		"in a corner":            {rosenbrock, []float64{-2, 1}, []float64{-2, 1}},
		"beside rejected points": {fenced, []float64{5, 5}, []float64{1, 1}},
	} {
		d, err := Start(t.Context(), c.f, []float64{-1.2, 1}, []float64{-5, -5}, c.high)
		require.NoError(t, err)
		status, err := d.Run(t.Context(), 1e-14, 100)
		require.NoError(t, err)
		assert.Equal(t, Converged, status, name)
		assert.InDeltaSlice(t, c.want, d.X, 1e-6, name)
	}
}

func TestAStallIsNotConvergence(t *testing.T) {
	for name, f := range map[string]Func{
		"a gradient that points elsewhere": func(_ context.Context, x []float64) (float64, []float64, error) {
			return x[0] * x[0], []float64{2 * (x[0] - 3)}, nil
		},
		"rejected points across the way": func(_ context.Context, x []float64) (float64, []float64, error) {
			if x[0] > 1 {
				return 0, nil, errors.New("rejected")
			}
			return (x[0] - 3) * (x[0] - 3), []float64{2 * (x[0] - 3)}, nil
		},
	} {
		d, err := Start(t.Context(), f, []float64{0.5}, []float64{-5}, []float64{5})
		require.NoError(t, err)
		status, err := d.Run(t.Context(), 1e-6, 100)
		require.NoError(t, err)
		assert.Equal(t, Stalled, status, name)
		assert.Greater(t, d.ExpectedGain(), 1.0, name)
	}
}

// More rows sharpen the evidence along the noise, but hardly along a long length.
func TestInheritedCurvatureThatIsTooHighHidesNoGain(t *testing.T) {
	bowl := func(stiff float64, center ...float64) Func {
		return func(_ context.Context, x []float64) (float64, []float64, error) {
			u, v := x[0]-center[0], x[1]-center[1]
			return (stiff*u*u + 10*v*v) / 2, []float64{stiff * u, 10 * v}, nil
		}
	}
	low, high := []float64{-9, -9}, []float64{9, 9}
	below, err := Start(t.Context(), bowl(1e3, 0, 0), []float64{1, 1}, low, high)
	require.NoError(t, err)
	_, err = below.Run(t.Context(), 1e-9, 100)
	require.NoError(t, err)

	above, err := Start(t.Context(), bowl(1e5, 0.003, 0.6), below.X, low, high)
	require.NoError(t, err)
	above.Inherit(below, 100)
	_, err = above.Run(t.Context(), 0.1, 100)
	require.NoError(t, err)
	assert.Less(t, above.Value, 0.1)
}

func TestGradientsLeadOnWhereRoundingHidesTheGain(t *testing.T) {
	bowl := func(stiff, center, rounding float64) Func {
		return func(_ context.Context, x []float64) (float64, []float64, error) {
			u, v := x[0]-center, x[1]
			return (stiff*u*u+1e4*v*v)/2 + rounding*math.Abs(math.Sin(1e3*x[0])), []float64{stiff * u, 1e4 * v}, nil
		}
	}
	low, high := []float64{-9, -9}, []float64{9, 9}
	below, err := Start(t.Context(), bowl(1e4, 0, 0), []float64{1, 2}, low, high)
	require.NoError(t, err)
	_, err = below.Run(t.Context(), 1e-9, 100)
	require.NoError(t, err)

	// It starts 12 above the minimum, where rounding flatters it, and its first step is a hundredth of the way.
	above, err := Start(t.Context(), bowl(100, 0.5, 2), []float64{0, 0}, low, high)
	require.NoError(t, err)
	above.Inherit(below, 1)
	_, err = above.Run(t.Context(), 0.1, 100)
	require.NoError(t, err)
	assert.InDelta(t, 0.5, above.X[0], 0.1)
	assert.LessOrEqual(t, above.Evaluations, 6)
}
