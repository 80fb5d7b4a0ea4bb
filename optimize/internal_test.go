package optimize

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/lbfgs"
)

// spaceOf returns the parameters of a kernel against 40 rows of a wave.
func spaceOf(t *testing.T, kernel string) *hyper.Space {
	x, y := floats.Span(make([]float64, 40), 0, 39), make([]float64, 40)
	for i := range x {
		y[i] = math.Sin(x[i]/4) + 0.1*math.Sin(1000*x[i])
	}
	d := gp.Series(x, y)
	m, err := Complete(kernel, d)
	require.NoError(t, err)
	space, err := newSpace(t.Context(), m, d, nil)
	require.NoError(t, err)
	return space
}

func TestLuckGrowsWithEachFreePlaceAndPeriod(t *testing.T) {
	luck := func(kernel string) float64 { return diagnosis{Space: spaceOf(t, kernel)}.gainFromLuck() }
	assert.InDelta(t, 2, luck("rbf"), 0)
	assert.InDelta(t, 4, luck("after"), 0)
	assert.Greater(t, luck("periodic"), 4.0)
}

func TestASearchTriesOnlyTheFirstNewPlaces(t *testing.T) {
	stats := spaceOf(t, "rbf").Stats
	shifted := structure{{factors: []factor{{family: after, values: []float64{20, 0.5}}}}}
	assert.Equal(t, []float64{5, 30}, shifted.newPlaces([]float64{21, 5, 30, 12}, 2, stats))
	assert.Equal(t, []float64{5}, shifted.newPlaces([]float64{18, 5}, 2, stats))
}

func TestTheFitsOwnTailsAreATwentieth(t *testing.T) {
	space := spaceOf(t, "rbf")
	axes := priorAxes(space)
	evaluator, err := space.Model.Evaluator(t.Context(), space.Stats.Data)
	require.NoError(t, err)
	f, z := integrand{space, evaluator, axes}, make([]float64, len(axes))
	m, err := space.Model.WithParams(f.valuesAt(z))
	require.NoError(t, err)
	best, err := m.Condition(t.Context(), space.Stats.Data)
	require.NoError(t, err)
	r, err := f.newRecorder(t.Context(), best, 1)
	require.NoError(t, err)
	assert.InDelta(t, best.Evidence().Log, r.logEvidence(t.Context(), 0, z), 1e-9)
	assert.InDelta(t, 0.05, r.features[0][len(r.features[0])-1], 1e-9)
	// The data span 0 to 39, and the samples are compared half as far again on each side.
	assert.InDelta(t, -19.5, floats.Min(r.at.Column(0)), 1e-9)
	assert.InDelta(t, 58.5, floats.Max(r.at.Column(0)), 1e-9)
}

func TestARaceKeepsAnAscentThatIsBehindButGaining(t *testing.T) {
	space := spaceOf(t, "rbf")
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
	d := spaceOf(t, "rbf").Stats.Data
	for i, y := range d.Y {
		d.Y[i] = math.Ceil(y / 2)
	}
	m, err := CompleteWith("rbf", gp.Model{Likelihood: gp.Bernoulli(), Trend: gp.ConstantTrend()}, d)
	require.NoError(t, err)
	space, err := newSpace(t.Context(), m, d, nil)
	require.NoError(t, err)
	evaluator, err := m.Evaluator(t.Context(), d)
	require.NoError(t, err)
	start, height := bestOf(t.Context(), space, evaluator, [][]float64{space.Given()})
	a, err := newAscent(t.Context(), space, evaluator, start)
	require.NoError(t, err)
	assert.InDelta(t, a.logEvidence(), height, 1e-4)
}
