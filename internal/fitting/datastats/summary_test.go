package datastats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

func summarize(t *testing.T, x, y []float64) *Summary {
	t.Helper()
	s, err := New(t.Context(), gp.Model{Trend: gp.ConstantTrend()}, gp.Series(x, y))
	require.NoError(t, err)
	return s
}

func TestResolutionIsTheStepOfTheLattice(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		at   func(i int) float64
		want float64
	}{
		"even":           {func(i int) float64 { return 0.25 * float64(i) }, 0.25},
		"rounded months": {func(i int) float64 { return math.Round(1e4*(1958+float64(i)/12)) / 1e4 }, 1.0 / 12},
		"calendar months": {func(i int) float64 {
			return float64(time.Date(1970, time.Month(1+i), 1, 0, 0, 0, 0, time.UTC).Unix() / 86400)
		}, 30},
		"working days":    {func(i int) float64 { return float64(i/5*7 + i%5) }, 1},
		"gaps of 2 and 3": {func(i int) float64 { return float64(i/2*5 + i%2*2) }, 1},
		"by night":        {func(i int) float64 { return float64(2*i+rng.IntN(2)) + 0.25*rng.Float64() }, 2.0 / 40},
	} {
		x := make([]float64, 120)
		for i := range x {
			x[i] = c.at(i)
		}
		assert.InEpsilon(t, c.want, measureColumn(x).Resolution, 0.02, name)
	}
}

func TestSummaryMeasuresColumnsAndTargets(t *testing.T) {
	s := summarize(t, []float64{8, 1, 2, 4, 4}, []float64{1, 2, 3, 4, 10})
	assert.Equal(t, Column{Mean: 3.8, Min: 1, Max: 8, Span: 7, Gap: 1, Resolution: 1, Spacing: 2, Distinct: 4}, s.Columns[0])
	assert.InDeltaSlice(t, []float64{-3, -2, -1, 0, 6}, s.Residual, 1e-12)
	assert.InDelta(t, 50.0/4, s.Variance, 1e-12)
}

func TestCopiesAreToldFromReplicates(t *testing.T) {
	assert.Equal(t, []Copy{{3, 1}, {4, 1}}, summarize(t, []float64{1, 2, 3, 2, 2}, []float64{5, 6, 7, 6, 6}).Copies())
	assert.Empty(t, summarize(t, []float64{1, 2, 3, 2, 3}, []float64{5, 6, 7, 6, 8}).Copies(), "a true replicate shows the noise")

	x, y, ratings := make([]float64, 40), make([]float64, 40), make([]float64, 40)
	for i := range x {
		x[i], y[i], ratings[i] = float64(max(i, 1)), math.Sin(float64(i)), float64(i%5)
	}
	twice := func(v []float64) []float64 { return slices.Concat(v, v) }
	assert.Len(t, summarize(t, twice(x), twice(y)).Copies(), 40, "a whole file pasted twice swamps its one replicate")
	assert.Empty(t, summarize(t, twice(x), twice(ratings)).Copies(), "coarse values tie by chance")
}

func TestASubsampleKeepsNeighboursAndTheUsersRows(t *testing.T) {
	x := make([]float64, 1000)
	for i, rank := range rand.New(rand.NewPCG(1, 1)).Perm(len(x)) {
		x[i] = float64(rank)
	}
	rows, err := summarize(t, x, x).Subsample(80)
	require.NoError(t, err)
	require.Len(t, rows.Y, 80)
	assert.Subset(t, rows.Y, []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 990, 991, 999})

	var inWhole *fault.RowError
	require.ErrorAs(t, rows.Renumber(fault.InRows(gp.ErrData, "%v is odd", fault.Row(50))), &inWhole)
	assert.Equal(t, rows.Y[50], x[inWhole.Rows[0]])
}

func TestStretchesKeepNeighboursAndReachBothEnds(t *testing.T) {
	const rows, picked = 20_000, 1600
	x := make([]float64, rows)
	for i, rank := range rand.New(rand.NewPCG(1, 1)).Perm(rows) {
		x[i] = float64(rank)
	}
	sample, err := summarize(t, x, x).Stretches(picked)
	require.NoError(t, err)
	times := slices.Sorted(slices.Values(sample.Y))
	require.Len(t, times, picked)
	breaks := 0
	for i := 1; i < picked; i++ {
		if times[i] != times[i-1]+1 {
			breaks++
		}
	}
	assert.Less(t, breaks, picked/100)
	assert.Greater(t, times[picked-1]-times[0], 0.8*rows)
}

func TestTheResidualIsWhatTheMeanAndTheTrendLeave(t *testing.T) {
	d := gp.Series([]float64{0, 1, 2, 3}, []float64{11, 11, 13, 17}) // 10 + 2x, and 1, −1, −1, 1
	line := func(x []float64) float64 { return 10 + 2*x[0] }
	for name, c := range map[string]struct {
		gp.Model
		freedom float64
	}{
		"a mean":             {gp.Model{Mean: gp.LinearMean(10, 2)}, 4},
		"a function":         {gp.Model{Mean: gp.MeanFunc(line)}, 4},
		"a mean and a level": {gp.Model{Mean: gp.LinearMean(0, 2), Trend: gp.ConstantTrend()}, 3},
		"a linear trend":     {gp.Model{Trend: gp.LinearTrend()}, 2},
	} {
		s, err := New(t.Context(), c.Model, d)
		require.NoError(t, err, name)
		assert.InDeltaSlice(t, []float64{1, -1, -1, 1}, s.Residual, 1e-12, name)
		assert.InDelta(t, 4/c.freedom, s.Variance, 1e-12, name)
	}
}
