package gp_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
)

// throughFile returns p as a program that loads it would have it.
func throughFile(t *testing.T, p gp.Predictor) gp.Predictor {
	return must(gp.Load(t.Context(), strings.NewReader(saved(t, p)), nil))
}

func TestSavingBetweenUpdatesChangesNothing(t *testing.T) {
	x := floats.Span(make([]float64, 300), 0, 60)
	d := gp.Series(x, x)
	for i, v := range x {
		d.Y[i] = math.Sin(v) + 0.1*math.Sin(1e3*v)
	}
	for name, c := range map[string]struct {
		solver gp.Solver
		ends   string
	}{
		"inducing points follow the rows": {gp.Inducing{Count: 60}, "inducing"},
		"an open choice is made again":    {nil, "statespace"},
	} {
		m := gp.Model{Kernel: parse(t, "rbf(1.5)"), Noise: gp.NoiseVariance(0.01), Trend: gp.ConstantTrend(), Solver: c.solver}
		if c.solver == nil {
			m.Kernel = parse(t, "matern52(9) + cosine(6.28)*matern32(30)")
		}
		var alone, chained gp.Predictor = condition(t, m, rows(d, 0, 20)), condition(t, m, rows(d, 0, 20))
		assert.NotEqual(t, "statespace", alone.Members()[0].Posterior.Solver().String(), name)
		for from := 20; from < 300; from += 10 {
			if from == 20 && c.solver != nil { // a row amid the others leaves the points as they are
				alone = must(gp.Update(t.Context(), alone, rows(d, 7, 8)))
				chained = must(gp.Update(t.Context(), chained, rows(d, 7, 8)))
			}
			alone = must(gp.Update(t.Context(), alone, rows(d, from, from+10)))
			chained = must(gp.Update(t.Context(), throughFile(t, chained), rows(d, from, from+10)))
			want, got := alone.Members()[0].Posterior, chained.Members()[0].Posterior
			require.Equal(t, want.Solver(), got.Solver(), "%s, at %d rows", name, from)
			require.InDelta(t, want.Evidence().Log, got.Evidence().Log, 1e-6, name)
		}
		last := chained.Members()[0].Posterior
		assert.Equal(t, c.ends, last.Solver().String(), name)
		assert.Greater(t, last.Evidence().Log, 100.0, name)
	}
}

// Rows amid the old ones miss no more variance, so only their number can call for new points.
func TestPointsAreChosenAgainWhenTheRowsHaveDoubledSinceTheChoice(t *testing.T) {
	d := waves(41, 1, 3)
	m := gp.Model{Kernel: parse(t, "rbf(2)"), Noise: gp.NoiseVariance(1), Solver: gp.Inducing{Count: 5}}
	first := condition(t, m, rows(d, 0, 20))
	p := throughFile(t, must(first.Update(t.Context(), rows(d, 20, 39)))).(*gp.Posterior)
	assert.Equal(t, first.Solver(), p.Solver())
	assert.Equal(t, condition(t, m, rows(d, 0, 40)).Solver(), must(p.Update(t.Context(), rows(d, 39, 40))).Solver())
}
