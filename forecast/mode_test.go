package forecast

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
)

// logPosterior is worked out from the values of the evidence, and from the beliefs as their documentation defines them.
// Its variables are the logarithms of the free parameters.
func logPosterior(t *testing.T, c *candidate, d gp.Data, free []int, logs []float64) float64 {
	t.Helper()
	params := c.model.Params()
	values := make([]float64, len(params))
	for i, p := range params {
		values[i] = p.Value
	}
	for k, i := range free {
		values[i] = math.Exp(logs[k])
	}
	var squares, pull float64
	precision := 0.01 // of the shared factor, which is at its best
	for _, i := range free {
		b := c.beliefs[i]
		if b.Power != 0 {
			b.Median *= math.Pow(values[i+1], b.Power)
		}
		z := math.Log(values[i]/b.Median) / b.Spread
		if squares += z * z; b.Scaled {
			pull, precision = pull+z/b.Spread, precision+1/b.Spread/b.Spread
		}
	}
	model, err := c.model.WithParams(values)
	require.NoError(t, err)
	evidence, err := evidenceOf(t.Context(), model, d)
	require.NoError(t, err)
	return evidence - (squares-pull*pull/precision)/2
}

func TestEstimatesEndWhereThePosteriorIsLevel(t *testing.T) {
	for name, c := range map[string]struct {
		likelihood gp.Likelihood
		scale      gp.Transform
		gap        int // rows that are missing; many take the filter, and few the path for even steps
	}{
		"gaussian": {}, "gaussian, log": {scale: gp.LogTransform, gap: 1}, "gaussian, with gaps": {gap: 60},
		"student": {likelihood: gp.StudentT(4)}, "poisson": {likelihood: gp.Poisson()}, "negbin": {likelihood: gp.NegativeBinomial(3)},
		"tobit": {likelihood: gp.Tobit(), scale: gp.BoxCox(0.5, -0.01)},
	} {
		t.Run(name, func(t *testing.T) {
			series, source := Series{Dates: true, Regressors: []Regressor{{Name: "offer"}}}, rand.NewPCG(1, 1)
			for i := range 70 {
				offer := float64(i % 5 / 4)
				rate := math.Exp(0.5 + math.Sin(2*math.Pi*float64(i)/7) + math.Sin(float64(i)/9)/2 + offer/2)
				y := distuv.Poisson{Lambda: rate, Src: source}.Rand()
				if c.scale == gp.LogTransform {
					y++
				}
				series.Times, series.Values = append(series.Times, float64(i+i/35*c.gap)), append(series.Values, y)
				series.Regressors[0].Values = append(series.Regressors[0].Values, offer)
			}
			s, _, err := new(survey).outline(series, Settings{Likelihood: c.likelihood, KeepLikelihood: true})
			require.NoError(t, err)
			_, err = s.addInputs(nil)
			require.NoError(t, err)
			s.isFinal = true
			own, _ := s.ownPriors()
			fit := s.newCandidate(own, c.scale)
			require.NoError(t, fit.estimate(t.Context(), s.data(), nil, 1e-9))

			var free []int
			var logs []float64
			for i, p := range fit.model.Params() {
				if fit.beliefs[i].Spread > 0 && !p.Fixed {
					free, logs = append(free, i), append(logs, math.Log(p.Value))
				}
			}
			f := func(logs []float64) float64 { return logPosterior(t, fit, s.data(), free, logs) }
			assert.InDelta(t, fit.score(), f(logs), 1e-3)
			slopes := fd.Gradient(nil, f, logs, &fd.Settings{Formula: fd.Central, Step: 0.01})
			assert.Less(t, floats.Norm(slopes, math.Inf(1)), 0.01, "%.3f", slopes)
		})
	}
}
