package optimize_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// With noise alone, the mode of ln σ² under a log-normal prior solves
// (Σy²/σ² − n)/2 = (ln σ² − μ)/s².
func TestFitFindsTheModeUnderAPrior(t *testing.T) {
	d := gp.Series([]float64{0, 1, 2, 3}, []float64{3, -2, 4, 1})
	m := gp.Model{Kernel: must(kernels.Parse("fixed(0)")), Noise: gp.NoiseVariance(1)}
	priors := map[string]optimize.Prior{"noise": distuv.LogNormal{Mu: -1, Sigma: 0.5}}
	v := must(optimize.Fit(t.Context(), m, d, &optimize.Settings{Priors: priors})).Params[1].Value
	if gap := (30/v-4)/2 - (math.Log(v)+1)/0.25; math.Abs(gap) > 1e-5 {
		t.Errorf("at %v the slope is %v", v, gap)
	}
}

func TestAPriorInAnExpressionIsLogNormal(t *testing.T) {
	d := gp.Series([]float64{0, 1, 2, 3, 4, 5}, []float64{3, 2, 4, 1, 0, 1})
	written := must(optimize.Fit(t.Context(), must(optimize.Complete("rbf(length=prior(4, 9))", d)), d, nil))
	priors := map[string]optimize.Prior{"rbf.length": distuv.LogNormal{Mu: math.Log(6), Sigma: math.Log(1.5) / 1.959964}}
	named := must(optimize.Fit(t.Context(), must(optimize.Complete("rbf", d)), d, &optimize.Settings{Priors: priors}))
	got, want := written.Params[1].Value, named.Params[1].Value
	if math.Abs(got-want) > 1e-3 || got < 4 || got > 9 {
		t.Errorf("the length is %v, and under the same prior by name %v", got, want)
	}
	k := written.Posterior.Model().Kernel
	if again := kernels.Params(must(kernels.Parse(must(kernels.Format(k))))); again[1] != written.Params[1].Param {
		t.Errorf("%v reads back as %+v", k, again[1])
	}
}
