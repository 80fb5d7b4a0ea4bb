package gp_test

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/parallel"
)

func TestARoughGradientIsNearTheExactOne(t *testing.T) {
	const n = 1000
	m := gp.Model{Kernel: parse(t, "2*matern32(length=[0.5, 1])"), Noise: gp.NoiseVariance(0.03), Trend: gp.LinearTrend()}
	exact, values := must(m.Evaluator(t.Context(), waves(n, 2, 1))), valuesOf(m)
	gradient := func(ctx context.Context, e *gp.Evaluator) (gp.Evidence, []float64) {
		evidence, byValue, err := e.Gradient(ctx, values)
		require.NoError(t, err)
		return evidence, byValue
	}
	evidence, estimate := gradient(t.Context(), exact.Rough())
	wantEvidence, want := gradient(t.Context(), exact)
	assert.Equal(t, wantEvidence, evidence)
	assert.NotEqual(t, want, estimate)
	// A variance's logarithm has Fisher information of at most n/2, and there are 96 probes.
	sd := math.Sqrt(n / 2.0 / 96)
	for i, value := range values {
		assert.InDelta(t, want[i]*value, estimate[i]*value, 3*sd, "parameter %d", i)
	}
	_, onOneCore := gradient(parallel.Serial(t.Context()), exact.Rough())
	assert.Equal(t, estimate, onOneCore)
}

func TestAnEvaluatorIsItsOwnRoughOneWhereThatSavesLittle(t *testing.T) {
	k, noise := parse(t, "matern32"), gp.NoiseVariance(0.1)
	for name, c := range map[string]struct {
		gp.Model
		rows int
	}{
		"few rows":       {gp.Model{Kernel: k, Noise: noise, Solver: gp.Dense{}}, 200},
		"another solver": {gp.Model{Kernel: k, Noise: noise, Solver: gp.StateSpace{}}, 1000},
		"a likelihood":   {gp.Model{Kernel: k, Noise: noise, Solver: gp.Dense{}, Likelihood: gp.StudentT(4)}, 1000},
	} {
		e := must(c.Evaluator(t.Context(), waves(c.rows, 1, 1)))
		assert.Same(t, e, e.Rough(), name)
	}
}
