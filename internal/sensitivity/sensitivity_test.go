package sensitivity

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/numeric/points"
)

func draw(n int, value func() float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value()
	}
	return values
}

func TestIshigamiFunction(t *testing.T) {
	side := NewInput(floats.Span(make([]float64, 50), -math.Pi, math.Pi)[1:49], false)
	all, err := Split(func(x points.Set) ([][]float64, error) {
		y := make([]float64, x.Len)
		for i := range y {
			y[i] = 1e6 + math.Sin(x.At(i, 0))*(1+0.1*math.Pow(x.At(i, 2), 4)) + 7*math.Pow(math.Sin(x.At(i, 1)), 2)
		}
		return [][]float64{y}, nil
	}, []Input{side, side, side, NewInput([]float64{2}, false)}, 4096)
	require.NoError(t, err)
	v := all[0]
	floats.Scale(1/v.Whole, v.Main)
	floats.Scale(1/v.Whole, v.Total)
	assert.InDeltaSlice(t, []float64{0.3139, 0.4424, 0, 0}, v.Main, 0.005)
	assert.InDeltaSlice(t, []float64{0.5576, 0.4424, 0.2437, 0}, v.Total, 0.005)
}

func TestOnlyEvenValuesAreUniform(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	assert.True(t, NewInput(draw(300, random.Float64), false).Uniform)
	assert.False(t, NewInput(draw(300, random.NormFloat64), false).Uniform)
	assert.False(t, NewInput(draw(30, random.ExpFloat64), false).Uniform)
	assert.False(t, NewInput(draw(300, func() float64 { return float64(random.IntN(10)) }), false).Uniform)
}

func TestDependenceFindsWhatNoPairShows(t *testing.T) {
	const n = 400
	random := rand.New(rand.NewPCG(1, 2))
	x := points.Set{Len: n, Dim: 7, Stride: n, Data: draw(7*n, random.NormFloat64)}
	for i := range n {
		x.Column(3)[i] = x.At(i, 0) + x.At(i, 1) + x.At(i, 2)
		x.Column(5)[i] = float64(random.IntN(3))
		x.Column(6)[i] += 10 * math.Mod(x.At(i, 5), 2) // high in the middle level only
	}
	var inputs []Input
	for d := range x.Dim {
		inputs = append(inputs, NewInput(x.Column(d), d == 5))
	}
	shares := Dependence(x, inputs)
	assert.Greater(t, floats.Min(shares[:4]), 0.7)
	assert.Less(t, shares[4], 0.05)
	assert.Greater(t, shares[6], 0.6)
}
