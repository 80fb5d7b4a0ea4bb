package gaps

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
)

func TestAGapIsAsUncertainAsTheOtherInputsLeaveIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	columns := make([][]float64, 3)
	for range 2000 {
		a := rng.NormFloat64()
		columns[0] = append(columns[0], a)
		columns[1] = append(columns[1], 5+2*a+0.5*rng.NormFloat64())
		columns[2] = append(columns[2], rng.NormFloat64())
	}
	f := New([]Input{{Values: columns[0]}, {Values: columns[1]}, {Values: columns[2]}})

	point := []float64{1, math.NaN(), 0}
	gaps := f.Fill(point)
	require.Len(t, gaps, 1)
	assert.InDelta(t, 7, point[1], 0.05)
	assert.InDelta(t, 0.5, stat.StdDev(gaps[0].Draws[:], nil), 0.05)

	point = []float64{math.NaN(), math.NaN(), 0}
	gaps = f.Fill(point)
	assert.InDelta(t, 5, point[1], 0.15)
	assert.InDelta(t, math.Hypot(2, 0.5), stat.StdDev(gaps[1].Draws[:], nil), 0.15)
	assert.Nil(t, f.Fill([]float64{1, 2, 3}))
}

func TestAGapGoesByItsLevel(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	kind, weight := Input{Category: true}, Input{}
	for i := range 150 {
		kind.Values = append(kind.Values, float64(i%3))
		weight.Values = append(weight.Values, []float64{2, 30, 500}[i%3]*(1+0.2*rng.NormFloat64()))
	}
	point := []float64{0, math.NaN()}
	gaps := New([]Input{kind, weight}).Fill(point)
	assert.InDelta(t, 2, point[1], 0.5)
	assert.Less(t, slices.Max(gaps[0].Draws[:]), 4.0)
}
