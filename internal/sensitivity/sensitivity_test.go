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

// designOf takes the columns for numbers, unless one is the category.
func designOf(t *testing.T, x points.Set, category int) *Design {
	var inputs []Input
	for j := range x.Dim {
		inputs = append(inputs, NewInput(x.Column(j), j == category))
	}
	d, err := NewDesign(t.Context(), x, inputs)
	require.NoError(t, err)
	return d
}

func sharesOf(t *testing.T, d *Design, f func(x []float64) float64) Shares {
	all, err := d.Split(func(x points.Set) ([][]float64, error) { return [][]float64{x.Apply(f)}, nil })
	require.NoError(t, err)
	return all[0]
}

func TestIshigamiFunction(t *testing.T) {
	const n = 2000
	random := rand.New(rand.NewPCG(1, 2))
	x := points.Set{Len: n, Dim: 4, Stride: n, Data: draw(4*n, func() float64 { return math.Pi * (2*random.Float64() - 1) })}
	clear(x.Column(3))
	s := sharesOf(t, designOf(t, x, -1), func(x []float64) float64 {
		return 1e6 + math.Sin(x[0])*(1+0.1*math.Pow(x[2], 4)) + 7*math.Pow(math.Sin(x[1]), 2)
	})
	assert.InDeltaSlice(t, []float64{0.3139, 0.4424, 0, 0}, s.Main, 0.005)
	assert.InDeltaSlice(t, []float64{0.5576, 0.4424, 0.2437, 0}, s.Total, 0.005)
	assert.InDeltaSlice(t, []float64{0.4358, 0.4424, 0.1218, 0}, s.Fair, 0.005)
}

// Two inputs are linked only through a third and a fourth, and act only as a product.
func TestAnInteractionWithinAGroup(t *testing.T) {
	const n = 2000
	random := rand.New(rand.NewPCG(1, 2))
	x := points.Set{Len: n, Dim: 4, Stride: n, Data: draw(4*n, random.NormFloat64)}
	floats.AddScaled(x.Column(2), 0.3, x.Column(0))
	floats.AddScaled(x.Column(2), 0.3, x.Column(3))
	floats.AddScaled(x.Column(1), 0.3, x.Column(3))
	d := designOf(t, x, -1)
	require.Len(t, d.Groups, 1)
	assert.InDeltaSlice(t, []float64{0.5, 0.5, 0, 0}, sharesOf(t, d, func(x []float64) float64 { return x[0] * x[1] }).Fair, 0.05)
}

// The first 100 inputs measure one thing, and the other 300 another, which counts for a third as much.
func TestFarMoreInputsThanRows(t *testing.T) {
	const n = 60
	random := rand.New(rand.NewPCG(1, 2))
	x, things := points.New(n, 400), [][]float64{draw(n, random.NormFloat64), draw(n, random.NormFloat64)}
	for j := range x.Dim {
		floats.AddScaledTo(x.Column(j), things[min(j/100, 1)], 0.1, draw(n, random.NormFloat64))
	}
	s := sharesOf(t, designOf(t, x, -1), func(x []float64) float64 { return floats.Sum(x[:100]) + floats.Sum(x[100:])/9 })
	assert.InDelta(t, 0.9, floats.Sum(s.Fair[:100]), 0.05)
	assert.Greater(t, floats.Min(s.Fair[:100]), floats.Max(s.Fair[100:]))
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
	shares := designOf(t, x, 5).Dependence
	assert.Greater(t, floats.Min(shares[:4]), 0.7)
	assert.Less(t, shares[4], 0.05)
	assert.Greater(t, shares[6], 0.6)
}
