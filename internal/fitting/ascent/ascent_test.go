package ascent

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/complete"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/lbfgs"
	"example.com/covary/internal/testkit/fittest"
)

func TestARaceKeepsAnAscentThatIsBehindButGaining(t *testing.T) {
	space := fittest.Space(t, "rbf")
	evaluator, err := space.Model.Evaluator(t.Context(), space.Stats.Data)
	require.NoError(t, err)
	ramp := func(height, slope float64) *ascent {
		f := func(_ context.Context, x []float64) (float64, []float64, error) {
			return -height - slope*x[0], []float64{-slope, 0, 0}, nil
		}
		origin := make([]float64, 3)
		descent, err := lbfgs.Start(t.Context(), f, origin, origin, []float64{40, 0, 0})
		require.NoError(t, err)
		return &ascent{Descent: descent, objective: newObjective(space, evaluator, space.Given())}
	}
	leader, climber, crawler := ramp(-82, 0), ramp(-100, 1), ramp(-100, 0.1)
	require.NoError(t, race(t.Context(), []*ascent{leader, climber, crawler}, 1e-3, 0, func() {}))
	assert.InDelta(t, -60, climber.logEvidence(), 1e-9)
	assert.Less(t, crawler.X[0], 40.0, "it cannot catch up, and is stopped")
}

func TestStartsForLabelsAreRankedAsAscentsAre(t *testing.T) {
	d := fittest.Space(t, "rbf").Stats.Data
	for i, y := range d.Y {
		d.Y[i] = math.Ceil(y / 2)
	}
	m, err := complete.Model("rbf", gp.Model{Likelihood: gp.Bernoulli(), Trend: gp.ConstantTrend()}, d)
	require.NoError(t, err)
	space, err := hyper.Of(t.Context(), m, d, nil)
	require.NoError(t, err)
	evaluator, err := m.Evaluator(t.Context(), d)
	require.NoError(t, err)
	start, height := BestOf(t.Context(), space, evaluator, [][]float64{space.Given()})
	a, err := newAscent(t.Context(), space, evaluator, start)
	require.NoError(t, err)
	assert.InDelta(t, a.logEvidence(), height, 1e-4)
}
