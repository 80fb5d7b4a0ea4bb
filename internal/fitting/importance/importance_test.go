package importance

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// observeSum is the likelihood of seeing z₀ + z₁ = 1 with noise of variance 0.01.
func observeSum(_ context.Context, _ int, z []float64) float64 {
	miss := z[0] + z[1] - 1
	return -miss*miss/0.02 - math.Log(2*math.Pi*0.01)/2
}

func TestRecoversFromAPoorLaplaceApproximation(t *testing.T) {
	poor := Mode{Normal: NewNormal([]float64{0.3, 0.3}, mat.NewSymDense(2, []float64{20, 0, 0, 20}))}
	s, err := Integrate(t.Context(), observeSum, []Mode{poor}, 2048, 1)
	require.NoError(t, err)
	assert.InDelta(t, -1/(2*2.01)-math.Log(2*math.Pi*2.01)/2, s.LogIntegral, 0.03)
	assert.InDelta(t, 1/2.01+1.96*math.Sqrt(1-1/2.01), s.Quantile(0, 0.975), 0.1)
	assert.Greater(t, s.Effective, 800.0)

	features := make([][]float64, len(s.Points))
	for i, z := range s.Points {
		features[i] = []float64{z[0], z[1], z[0] * z[1], math.Exp(z[0]), 7}
	}
	means := func(weights []float64) []float64 {
		sum := make([]float64, 5)
		for i, w := range weights {
			floats.AddScaled(sum, w, features[i])
		}
		return sum
	}
	thinned := Thin(features, s.Weights, 6)
	assert.LessOrEqual(t, len(positive(thinned)), 6)
	assert.InDeltaSlice(t, means(s.Weights), means(thinned), 1e-9)
	assert.Len(t, positive(Thin(features, s.Weights, 1)), 1)
}

func TestNoSupportIsAnError(t *testing.T) {
	nowhere := func(context.Context, int, []float64) float64 { return math.Inf(-1) }
	_, err := Integrate(t.Context(), nowhere, []Mode{{Normal: standard([]float64{0})}}, 32, 1)
	assert.ErrorIs(t, err, ErrNoSupport)
}
