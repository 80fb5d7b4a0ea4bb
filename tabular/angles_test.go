package tabular_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
	"example.com/covary/optimize"
	"example.com/covary/tabular"
)

func TestAnAngleWrapsWhereverItPoints(t *testing.T) {
	const noise = 8
	for name, c := range map[string]struct {
		rows       int
		truth      func(a, b float64) float64
		likelihood string
	}{
		"around north":      {150, func(a, _ float64) float64 { return 40 * a }, ""},
		"turning twice":     {150, func(a, _ float64) float64 { return 360 * a }, "direction"},
		"round a vortex":    {200, func(a, b float64) float64 { return math.Atan2(b, a) * 180 / math.Pi }, "direction"},
		"turning, few rows": {25, func(a, _ float64) float64 { return 180 * a }, "direction"},
	} {
		row := func(_ int, rng *rand.Rand) []any {
			a, b := 2*rng.Float64()-1, 2*rng.Float64()-1
			return []any{a, b, math.Mod(720+c.truth(a, b)+noise*rng.NormFloat64(), 360)}
		}
		m := fit(t, simulate(t, 1, "a,b,wind", c.rows, row), &tabular.Spec{Angles: []string{"wind"}})
		require.Equal(t, c.likelihood, m.Report.Likelihood, name)
		fresh := simulate(t, 2, "a,b,wind", 300, row)
		score := must(optimize.ScorePredictions(must(m.Predict(t.Context(), fresh)).Marginals, must(fresh.Column("wind")).Values()))
		assert.Less(t, score.RMSE, 1.6*noise, name)
		assert.InDelta(t, 0.95, score.Coverage, 0.045, name)
		assert.Less(t, m.Report.LeaveOneOut.RMSE, 2.0*noise, name)
		assert.NotEmpty(t, must(gp.Effects(t.Context(), m.Predictor, 0.95)), name)
	}
}
