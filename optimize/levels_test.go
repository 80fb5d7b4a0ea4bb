package optimize_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/optimize"
)

// shops has 20 rows for each of three shops and one for a fourth, on one curve at different heights.
func shops() gp.Data {
	rng := rand.New(rand.NewPCG(1, 1))
	d := gp.Data{Labels: gp.Labels{Inputs: []gp.Column{{Name: "shop", Kind: gp.CategoryColumn}, {Name: "price"}}}}
	x := mat.NewDense(61, 2, nil)
	for i := range 61 {
		shop, price := i/20, 6*rng.Float64()
		x.SetRow(i, []float64{float64(shop), price})
		d.Y = append(d.Y, 3*math.Sin(price)+[]float64{1, -2, 0, 2}[shop]+0.1*rng.NormFloat64())
	}
	d.X = x
	return d
}

func TestARareLevelBorrowsFromTheOthers(t *testing.T) {
	d := shops()
	m, err := optimize.Complete("matern52", d)
	require.NoError(t, err)
	fit, err := optimize.Fit(t.Context(), m, d, &optimize.Settings{Starts: 2})
	require.NoError(t, err)
	got, err := fit.Posterior.Predict(t.Context(), mat.NewDense(3, 2, []float64{3, 1.5, 3, 4.5, -1, 4.5}))
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{3*math.Sin(1.5) + 2, 3*math.Sin(4.5) + 2}, got.Mean[:2], 0.3)
	assert.InDelta(t, 3*math.Sin(4.5)+0.25, got.Mean[2], 0.3, "a new shop is at the mean height")
	assert.Greater(t, got.LatentVar[2], 1.0)

	m, err = optimize.CompleteWith("0", gp.Model{Trend: gp.LinearTrend()}, d)
	require.NoError(t, err)
	assert.Equal(t, 2, m.Trend.Len(2), "there is no slope along the codes")
}

func TestSearchFindsTheLevels(t *testing.T) {
	found, err := optimize.Search(t.Context(), gp.Model{Trend: gp.ConstantTrend()}, shops(), &optimize.Settings{Budget: 30})
	require.NoError(t, err)
	text := fmt.Sprint(found.Fit.Posterior.Model().Kernel)
	assert.Contains(t, text, "select([0], same)")
	assert.Contains(t, text, "select([1], ")
}

func TestOutputsInAnyUnitsFillEachOthersGaps(t *testing.T) {
	curve := func(x float64) float64 { return math.Sin(x) + 0.5*math.Sin(2.3*x) }
	for _, unit := range []float64{1, 1e-6} {
		rng := rand.New(rand.NewPCG(1, 2))
		x, whole, gappy := make([]float64, 40), make([]float64, 40), make([]float64, 40)
		for i := range x {
			x[i] = float64(i) / 4
			whole[i] = 500 + 100*(curve(x[i])+0.1*rng.NormFloat64())
			gappy[i] = unit * (7 - curve(x[i]) + 0.03*rng.NormFloat64())
			if i >= 25 {
				gappy[i] = math.NaN()
			}
		}
		d, err := gp.Stack(gp.Data{X: gp.Points(x...)}, []string{"whole", "gappy"}, whole, gappy)
		require.NoError(t, err)
		m, err := optimize.Complete("matern52", d)
		require.NoError(t, err)
		fit, err := optimize.Fit(t.Context(), m, d, &optimize.Settings{Starts: 1})
		require.NoError(t, err)

		mean, err := fit.Posterior.Mean(t.Context(), mat.NewDense(1, 2, []float64{8.7, 1}))
		require.NoError(t, err)
		assert.InDelta(t, 7-curve(8.7), mean[0]/unit, 0.2)
		assert.Less(t, levels.Correlations(fit.Posterior)[0][1], -0.95)
		noise := fit.Posterior.Model().Noise
		assert.InEpsilon(t, 10, math.Sqrt(noise.At([]float64{0, 0})), 0.4)
		assert.InEpsilon(t, 0.03*unit, math.Sqrt(noise.At([]float64{0, 1})), 0.4)
	}
}

// shifted is a slow wave that rises by 3 on 2022-01-21, far from the middle.
func shifted() gp.Data {
	rng := rand.New(rand.NewPCG(1, 3))
	x, y := make([]float64, 90), make([]float64, 90)
	for i := range x {
		x[i], y[i] = 18993+float64(i), 2*math.Sin(float64(i)/12)+0.2*rng.NormFloat64()
		if i >= 20 {
			y[i] += 3
		}
	}
	d := gp.Series(x, y)
	d.Labels.Inputs = []gp.Column{{Name: "day", Kind: gp.DateColumn}}
	return d
}

func TestAChangePointIsFoundFromOneStartAndByTheSearch(t *testing.T) {
	ctx, d := t.Context(), shifted()
	m, err := optimize.Complete("rbf + after", d)
	require.NoError(t, err)
	fit, err := optimize.Fit(ctx, m, d, &optimize.Settings{Starts: 1})
	require.NoError(t, err)
	found, err := optimize.Search(ctx, gp.Model{Trend: gp.ConstantTrend()}, d, &optimize.Settings{Budget: 40})
	require.NoError(t, err)
	for _, p := range []*gp.Posterior{fit.Posterior, found.Fit.Posterior} {
		parts, err := optimize.Explain(ctx, p)
		require.NoError(t, err)
		assert.Regexp(t, `a shift of level at 2022-01-21(, spread over [^,]*)?, by \+(2\.[7-9]|3\.[0-3])`, fmt.Sprint(parts))
	}
}
