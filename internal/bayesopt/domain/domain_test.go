package domain

import (
	"context"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func anywhere([]float64) bool { return true }

func TestValuesStayInRangeAndSurviveTheRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, a := range []Axis{
		{Low: -1, High: 1}, {Low: 1e9 + 0.123456789, High: 1e9 + 1}, {Low: 1e-300, High: 2e-300}, {Low: 1e-8, High: 1e8, Log: true},
		{Low: -3, High: 4, Whole: true}, {Low: 1, High: 4096, Log: true, Whole: true}, {Low: 7, High: 7, Whole: true},
	} {
		for range 200 {
			v := a.Value(1.2*rng.Float64() - 0.1)
			require.True(t, v >= a.Low && v <= a.High && (!a.Whole || v == math.Round(v)), "%v on %+v", v, a)
			require.Equal(t, v, a.Value(a.Coordinate(v)))
		}
	}
	assert.Equal(t, "0.33333", strconv.FormatFloat(Axis{High: 1}.Value(1.0/3), 'g', -1, 64))
	assert.False(t, math.Signbit(Axis{Low: -1, High: 1}.Value(0.5-1e-9)))
}

func TestFillSpreadsAlongEachAxis(t *testing.T) {
	s := Product([]Axis{{High: 1}, {High: 1}, {High: 3, Whole: true, Unordered: true}})
	var design [][]float64
	quarters := [3][4]int{}
	for i := range 16 {
		x := s.Fill(rand.New(rand.NewPCG(2, uint64(i))), design, anywhere)
		design = append(design, x)
		quarters[0][int(4*x[0])]++
		quarters[1][int(4*x[1])]++
		quarters[2][int(x[2])]++
	}
	assert.Equal(t, []float64{0.5, 0.5}, design[0][:2])
	for _, counts := range quarters {
		assert.InDeltaSlice(t, []int{4, 4, 4, 4}, counts[:], 1)
	}
}

// bowl is highest at its own coordinates.
type bowl []float64

func (b bowl) Gradient(x []float64) (value float64, gradient []float64) {
	for j := range x {
		value, gradient = value-100*(x[j]-b[j])*(x[j]-b[j]), append(gradient, -200*(x[j]-b[j]))
	}
	return value, gradient
}

func (b bowl) Values(_ context.Context, points [][]float64) (values []float64, _ error) {
	for _, x := range points {
		value, _ := b.Gradient(x)
		values = append(values, value)
	}
	return values, nil
}

func TestMaximizeOverMixedAxes(t *testing.T) {
	whole := Axis{Low: 1, High: 50, Whole: true}
	s := Product([]Axis{{High: 1}, {High: 1}, whole, {High: 29, Whole: true, Unordered: true}})
	f, rng := bowl{0.3, 1.2, whole.Coordinate(17.4), 21}, rand.New(rand.NewPCG(3, 3))
	x, _, err := s.Maximize(t.Context(), rng, f, nil, anywhere)
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{0.3, 1, whole.Coordinate(17), 21}, x, 2e-3)

	other, _, err := s.Maximize(t.Context(), rng, f, [][]float64{x}, func(y []float64) bool { return !s.Near(x, y, 0.01) })
	require.NoError(t, err)
	assert.False(t, s.Near(x, other, 0.01))
}
