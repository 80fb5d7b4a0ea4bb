package tabular_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/tabular"
)

// savedModel returns that of a law along x, by way of its file.
func savedModel(t *testing.T, law func(x float64, rng *rand.Rand) float64, spec *tabular.Spec) *tabular.Model {
	data := simulate(t, 1, "x,y", 80, func(_ int, rng *rand.Rand) []any {
		x := rng.Float64()
		return []any{x, law(x, rng)}
	})
	var file bytes.Buffer
	require.NoError(t, fit(t, data, spec).Save(&file))
	return must(tabular.Load(t.Context(), &file))
}

func TestARowThatOverturnsAChoiceHasTheModelChosenAgain(t *testing.T) {
	for name, c := range map[string]struct {
		law func(x float64, rng *rand.Rand) float64
		y   string
	}{
		"a scale": {logNormal, "0"},
		"a bound": {logNormal, "-1"},
		"a pile":  {func(x float64, rng *rand.Rand) float64 { return max(0, 10*x-5+rng.NormFloat64()) }, "-1"},
		"counts":  {func(x float64, rng *rand.Rand) float64 { return distuv.Poisson{Lambda: 4 * x * x, Src: rng}.Rand() }, "0.5"},
		"labels":  {func(x float64, rng *rand.Rand) float64 { return math.Floor(x + rng.Float64()) }, "2"},
	} {
		t.Run(name, func(t *testing.T) {
			m, more := savedModel(t, c.law, nil), read(t, "x,y\n0.05,"+c.y+"\n")
			assert.Empty(t, must(m.Update(t.Context(), read(t, "x,y\n0.5,1\n"), nil)).Report.Choices)
			updated := must(m.Update(t.Context(), more, nil))
			assert.Equal(t, tabular.Refitted, updated.Report.Choices[0].Kind)

			all := updated.Predictor.Data()
			require.Len(t, all.Y, 81)
			afresh := fit(t, simulate(t, 1, "x,y", 81, func(i int, _ *rand.Rand) []any { return []any{all.X.At(i, 0), all.Y[i]} }), nil)
			at := gp.Points(0.1, 0.9)
			assert.Equal(t, must(afresh.Predictor.Mean(t.Context(), at)), must(updated.Predictor.Mean(t.Context(), at)))
		})
	}
}

func TestAnUpdateKeepsToWhatTheCallerSettled(t *testing.T) {
	zero := read(t, "x,y\n0.05,0\n")
	_, err := savedModel(t, logNormal, &tabular.Spec{Transform: "log"}).Update(t.Context(), zero, nil)
	require.ErrorContains(t, err, "the log transform needs y > 0")

	m := savedModel(t, logNormal, &tabular.Spec{Bounds: ":5000", Trend: "linear", Solver: gp.Dense{}})
	updated := must(m.Update(t.Context(), zero, &tabular.UpdateSpec{KeepLast: 50}))
	model := updated.Predictor.Members()[0].Posterior.Model()
	assert.Equal(t, []any{5000.0, gp.LinearTrend(), "dense", 50}, []any{model.Bounds.High, model.Trend, updated.Report.Solver, updated.Predictor.Len()})
	_, err = updated.Update(t.Context(), read(t, "x,y\n1,6000\n"), nil)
	require.ErrorContains(t, err, "outside the model's bounds")
}
