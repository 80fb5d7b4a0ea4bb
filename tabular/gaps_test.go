package tabular_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/optimize"
	"example.com/covary/tabular"
)

func TestOnlyGapsThatTellOfTheTargetAreMarked(t *testing.T) {
	for shift, inputs := range map[float64]int{0: 2, 3: 3} {
		m := fit(t, simulate(t, 20, "a,b,y", 120, func(i int, rng *rand.Rand) []any {
			row := gapped(0.25)(i, rng)
			if row[1] == "" {
				row[2] = row[2].(float64) + shift
			}
			return row
		}), &tabular.Spec{Effort: optimize.Quick})
		assert.Len(t, m.Predictor.Data().Labels.Inputs, inputs)
		at := must(m.Predict(t.Context(), read(t, "a,b\n1.57,\n1.57,2\n1.57,-999\n")))
		assert.InDeltaSlice(t, []float64{2 + shift, 2, 2 + shift}, at.Mean, 0.4)
	}
}

func TestEveryQuestionAllowsForAGap(t *testing.T) {
	m := fit(t, simulate(t, 21, "a,b,y", 60, gapped(0)), &tabular.Spec{Kernel: "rbf"})
	at := must(m.Predict(t.Context(), read(t, "a,b\n1,\n")))
	assert.InDelta(t, 0.58, math.Sqrt(must(at.Covariance(t.Context())).At(0, 0)), 0.12)
	table, _, err := at.Table(t.Context(), &tabular.Questions{Samples: 16})
	require.NoError(t, err)
	var draws []float64
	for _, c := range table.Columns()[7:] {
		draws = append(draws, c.Value(0))
	}
	assert.InDelta(t, 0.58, stat.StdDev(draws, nil), 0.12)

	ranking := must(tabular.Compare(t.Context(), simulate(t, 22, "a,b,y", 80, gapped(0.3)), &tabular.Spec{Effort: optimize.Quick}, tabular.Candidate{Kernel: "rbf"}))
	assert.InDelta(t, 0.01, float64(ranking.Models[0].NoiseVariance), 0.006)
}

func TestEffectsOfAModelOfFewRows(t *testing.T) {
	m := fit(t, simulate(t, 23, "a,b,y", 15, gapped(0)), nil)
	require.Greater(t, len(m.Predictor.Members()), 12)
	assert.Len(t, must(gp.Effects(t.Context(), m.Predictor, 0.95)).Inputs, 2)
}

func TestGapsAreMarkedUnderEveryLikelihood(t *testing.T) {
	for name, c := range map[string]struct {
		target func(gap, b float64, rng *rand.Rand) any
		want   float64 // at a gap, with b = 0.9
	}{
		"counts": {func(gap, _ float64, rng *rand.Rand) any { return distuv.Poisson{Lambda: 2 + 10*gap, Src: rng}.Rand() }, 12},
		"slope":  {func(gap, b float64, rng *rand.Rand) any { return 10*gap*(b-0.5) + 0.2*rng.NormFloat64() }, 4},
		"classes": {func(gap, b float64, _ *rand.Rand) any {
			return []string{"low", "mid", "none", "none"}[int(2*gap+2*b)]
		}, 2},
	} {
		for _, targets := range [][]string{{"y"}, {"y", "other"}} {
			if name != "slope" && len(targets) > 1 {
				continue
			}
			m := fit(t, simulate(t, 24, "a,b,other,y", 100, func(i int, rng *rand.Rand) []any {
				b := rng.Float64()
				if i%3 == 0 {
					return []any{"", b, rng.NormFloat64(), c.target(1, b, rng)}
				}
				return []any{rng.Float64(), b, rng.NormFloat64(), c.target(0, b, rng)}
			}), &tabular.Spec{X: []string{"a", "b"}, Y: targets, Effort: optimize.Quick})
			assert.Equal(t, "a", m.Predictor.Data().Labels.Inputs[2].GapsOf, name)
			assert.InEpsilon(t, c.want, must(m.Predict(t.Context(), read(t, "a,b\n,0.9\n"))).Mean[0], 0.15, name)
		}
	}
}
