package anderson

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASlowContractionSettlesInFewRounds(t *testing.T) {
	rates, rounds := []float64{0.99, 0.5, -0.9}, 0
	m := Map{Damping: 1, Apply: func(x, next []float64) (float64, error) {
		rounds++
		for i, rate := range rates {
			next[i] = 2 + rate*(x[i]-2)
		}
		return 0, nil
	}}
	x := make([]float64, 3)
	require.NoError(t, m.Solve(x, 1e-10))
	assert.InDeltaSlice(t, []float64{2, 2, 2}, x, 1e-7)
	assert.Less(t, rounds, 20) // plain steps would take two thousand
}

// Steps up cos(x) from near its minimum at π, where extrapolation alone would land.
func TestAnAscentEndsOnAMaximum(t *testing.T) {
	m := Map{Damping: 1, Ascent: true, Apply: func(x, next []float64) (float64, error) {
		next[0] = x[0] - 0.5*math.Sin(x[0])
		return math.Cos(x[0]), nil
	}}
	x := []float64{3}
	require.NoError(t, m.Solve(x, 1e-10))
	assert.InDelta(t, 1, math.Cos(x[0]), 1e-12)
}

func TestAMapWithoutAFixedPointIsUnsettled(t *testing.T) {
	m := Map{Damping: 1, Apply: func(x, next []float64) (float64, error) {
		next[0] = x[0] + 1
		return 0, nil
	}}
	assert.ErrorIs(t, m.Solve([]float64{0}, 1e-8), ErrUnsettled)
}

func TestASequenceStartsWhereTheLastSolveWasGoing(t *testing.T) {
	var sequence Sequence
	rounds := func(end float64) (count int) {
		m := Map{Damping: 1, Sequence: &sequence, Apply: func(x, next []float64) (float64, error) {
			count++
			next[0], next[1] = end+0.9*(x[0]-end), end-0.6*(x[1]-end)
			return end - (x[0]-end)*(x[0]-end), nil
		}}
		x := make([]float64, 2)
		copy(x, sequence.Next)
		require.NoError(t, m.Solve(x, 1e-6))
		assert.InDeltaSlice(t, []float64{end, end}, sequence.Next, 1e-3)
		return count
	}
	assert.Greater(t, rounds(2), 4)
	assert.LessOrEqual(t, rounds(2.5), 3)
}

func TestAnAscentEndsWhereRoundingHidesItsGain(t *testing.T) {
	rounding := func(x float64) float64 { return 1e-3 * math.Sin(1e9*x) }
	x := []float64{5, -3, 1}
	m := Map{Ascent: true, Damping: 1, Apply: func(x, next []float64) (objective float64, _ error) {
		for i, v := range x {
			next[i] = v/2 + rounding(v+1)
			objective += rounding(v) - v*v
		}
		return objective, nil
	}}
	require.NoError(t, m.Solve(x, 1e-9))
	assert.InDeltaSlice(t, []float64{0, 0, 0}, x, 0.06)
}

func TestALargeEntrySettlesWithinItsRounding(t *testing.T) {
	round := 0.0
	m := Map{Damping: 1, Apply: func(_, next []float64) (float64, error) {
		round++
		next[0] = 1e6 * (1 + 1e-3*math.Sin(round*round))
		return 0, nil
	}}
	assert.ErrorIs(t, m.Solve([]float64{1}, 1e-12), ErrUnsettled)
	m.Relative = true
	x := []float64{1}
	assert.NoError(t, m.Solve(x, 1e-12))
	assert.InEpsilon(t, 1e6, x[0], 0.01)
}
