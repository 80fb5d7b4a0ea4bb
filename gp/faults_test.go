package gp_test

import (
	"context"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

func TestRepeatedInputs(t *testing.T) {
	for _, second := range []float64{1, math.Nextafter(1, 2)} {
		p := condition(t, gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseVariance(0.1)}, gp.Series([]float64{1, second}, []float64{1, 3}))
		at := must(p.Predict(t.Context(), gp.Points(1)))
		assert.InDelta(t, 1.904761904762, at.Mean[0], 1e-12)
		assert.InDelta(t, 0.047619047619, at.LatentVar[0], 1e-12)
		assert.InDelta(t, -12.962315097039, p.Evidence().Log, 1e-12)
	}
}

func TestRepeatedInputsWithoutNoiseAreNamed(t *testing.T) {
	d := gp.Series([]float64{1, 5, 1}, []float64{1, 2, 3})
	for text, solver := range map[string]gp.Solver{"rbf": nil, "2*rbf": nil, "2*matern52": gp.StateSpace{}, "3*matern12 + 7*periodic": gp.StateSpace{}} {
		m := gp.Model{Kernel: parse(t, text), Solver: solver}
		_, err := m.Condition(t.Context(), d)
		assert.ErrorIs(t, err, gp.ErrNotPositiveDefinite)
		assert.ErrorContains(t, err, "rows 0 and 2")
		_, err = condition(t, m, rows(d, 0, 2)).Update(t.Context(), rows(d, 2, 3))
		assert.ErrorContains(t, err, "rows 0 and 2")
		_, err = condition(t, m, rows(d, 0, 2)).Update(t.Context(), rows(d, 1, 2))
		assert.ErrorContains(t, err, "rows 1 and 2")
		_, err = must(m.Evaluator(t.Context(), d)).Evidence(t.Context(), valuesOf(m))
		assert.ErrorContains(t, err, "rows 0 and 2")
	}
	d.NoiseVar = []float64{0, 0, 0.1}
	assert.InDelta(t, 1, must(condition(t, gp.Model{Kernel: kernels.RBF()}, d).Mean(t.Context(), gp.Points(1)))[0], 1e-12)
}

func TestJitterIsReportedAndVariancesStayValid(t *testing.T) {
	x := floats.Span(make([]float64, 200), 0, 1)
	y := make([]float64, len(x))
	for i, v := range x {
		y[i] = math.Sin(3 * v)
	}
	for _, variance := range []float64{1e-20, 1, 1e20} {
		m := gp.Model{Kernel: kernels.Scale(variance, kernels.RBF(0.5))}
		p := condition(t, m, gp.Series(x, y))
		assert.Equal(t, 1e-10, p.Jitter())
		at := must(p.Predict(t.Context(), gp.Points(x...)))
		reference.Match(t, "mean", y, at.Mean, 1e-5)
		for _, v := range at.LatentVar {
			require.True(t, v >= 0 && v < 1e-9*variance, "variance %v", v)
		}
		m.Solver = gp.Dense{NoJitter: true}
		_, err := m.Condition(t.Context(), gp.Series(x, y))
		assert.ErrorIs(t, err, gp.ErrNotPositiveDefinite)
	}
	assert.Zero(t, condition(t, gp.Model{Kernel: kernels.Matern12()}, gp.Series(x, y)).Jitter())
}

func TestInvalidKernelIsCalledThat(t *testing.T) {
	box := kernels.Func(func(x, y []float64) float64 {
		if math.Abs(x[0]-y[0]) < 1 {
			return 1
		}
		return 0
	})
	m := gp.Model{Kernel: box, Noise: gp.NoiseVariance(0.01)}
	_, err := m.Condition(t.Context(), waves(30, 1, 1))
	assert.ErrorIs(t, err, gp.ErrNotPositiveDefinite)
	assert.ErrorContains(t, err, "not positive semi-definite")
	_, err = condition(t, m, gp.Series([]float64{0, 1.5}, []float64{1, 2})).Predict(t.Context(), gp.Points(0.75))
	assert.ErrorContains(t, err, "not positive semi-definite")
}

func TestBadInputIsNamed(t *testing.T) {
	nan, x, y := math.NaN(), []float64{1, 2, 3}, []float64{1, 2, 4}
	good, rbf := gp.Series(x, y), kernels.RBF()
	for want, c := range map[string]struct {
		m gp.Model
		d gp.Data
	}{
		"x is NaN in row 1":           {gp.Model{Kernel: rbf}, gp.Series([]float64{1, nan, 3}, y)},
		"y is -Inf in row 2":          {gp.Model{Kernel: rbf}, gp.Series(x, []float64{1, 2, math.Inf(-1)})},
		"y has 2, so row 2":           {gp.Model{Kernel: rbf}, gp.Series(x, y[:2])},
		"variance is -1 in row 1":     {gp.Model{Kernel: rbf}, gp.Data{X: good.X, Y: y, NoiseVar: []float64{0, -1, 0}}},
		"1 noise variances for 3":     {gp.Model{Kernel: rbf}, gp.Data{X: good.X, Y: y, NoiseVar: []float64{0}}},
		"covariance is 2×2 for 3":     {gp.Model{Kernel: rbf}, gp.Data{X: good.X, Y: y, NoiseCov: mat.NewSymDense(2, nil)}},
		"a kernel is nil":             {gp.Model{}, good},
		"noise variance is NaN":       {gp.Model{Kernel: rbf, Noise: gp.NoiseVariance(nan)}, good},
		"outside its bounds":          {gp.Model{Kernel: rbf, Noise: gp.BoundedNoise(5, 1, 2)}, good},
		"variance -1 in row 0":        {gp.Model{Kernel: rbf, Noise: gp.NoiseFunc(func([]float64) float64 { return -1 })}, good},
		"mean function is NaN":        {gp.Model{Kernel: rbf, Mean: gp.MeanFunc(func([]float64) float64 { return nan })}, good},
		"2 slopes for 1":              {gp.Model{Kernel: rbf, Mean: gp.LinearMean(0, 1, 2)}, good},
		"than there are rows (0)":     {gp.Model{Kernel: rbf, Trend: gp.ConstantTrend()}, gp.Data{}},
		"a combination of the others": {gp.Model{Kernel: rbf, Trend: gp.LinearTrend()}, gp.Series([]float64{.1, .1, .1}, y)},
		"y is 0 in row 0":             {gp.Model{Kernel: rbf, Transform: gp.LogTransform}, gp.Series(x, []float64{0, 1, 2})},
		"has no variance":             {gp.Model{Kernel: kernels.Constant(0)}, good},
		"the kernel is +Inf":          {gp.Model{Kernel: kernels.Polynomial(100, 1e300)}, good},
		"needs 72 bytes of memory":    {gp.Model{Kernel: rbf, MaxMemory: 64}, good},
	} {
		_, err := c.m.Condition(t.Context(), c.d)
		assert.ErrorContains(t, err, want)
	}
	p := condition(t, gp.Model{Kernel: rbf, MaxMemory: 1 << 10}, good)
	_, err := p.Predict(t.Context(), mat.NewDense(1, 3, nil))
	assert.ErrorContains(t, err, "3 columns and the model's data 1")
	_, err = p.Joint(t.Context(), mat.NewDense(100, 1, nil))
	assert.ErrorIs(t, err, gp.ErrTooLarge)
	_, err = condition(t, gp.Model{Kernel: rbf, Trend: gp.ConstantTrend()}, rows(good, 0, 1)).LeaveOneOut(t.Context())
	assert.ErrorContains(t, err, "cannot be left out")
}

func TestCancellationAndPanicsReachTheCaller(t *testing.T) {
	d := waves(400, 2, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := gp.Model{Kernel: kernels.RBF()}.Condition(ctx, d)
	assert.ErrorIs(t, err, context.Canceled)
	assert.PanicsWithValue(t, "mine", func() {
		_, _ = gp.Model{Kernel: kernels.Func(func(_, _ []float64) float64 { panic("mine") })}.Condition(t.Context(), d)
	})
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	m := gp.Model{Kernel: parse(t, "2*matern52([1, 2])"), Noise: gp.NoiseVariance(0.01), Trend: gp.LinearTrend()}
	var results [][]float64
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		p := condition(t, m, waves(600, 2, 1))
		all := append(must(p.Gradient(t.Context())), p.Evidence().Log)
		results = append(results, append(all, must(p.Predict(t.Context(), waves(700, 2, 2).X)).LatentVar...))
	}
	assert.Equal(t, results[0], results[1])
}

func TestPolynomialTrendsKeepTheirDigitsOnTimestamps(t *testing.T) {
	at := func(origin float64, trend gp.Trend) (*gp.Posterior, error) {
		x, y := make([]float64, 50), make([]float64, 50)
		for i := range x {
			x[i], y[i] = origin+60*float64(i), math.Sin(float64(i)/20)
		}
		return gp.Model{Kernel: kernels.RBF(100), Noise: gp.NoiseVariance(0.01), Trend: trend}.Condition(t.Context(), gp.Series(x, y))
	}
	near, far := must(at(0, basis.Polynomial(3))), must(at(1.7e9, basis.Polynomial(3)))
	assert.InDelta(t, near.Evidence().Log, far.Evidence().Log, 1e-10)
	assert.InDelta(t, must(near.Mean(t.Context(), gp.Points(4000)))[0], must(far.Mean(t.Context(), gp.Points(1.7e9+4000)))[0], 1e-10)

	// A closure's powers have lost their digits before anything can be done.
	_, err := at(1.7e9, basis.Func(4, basis.Polynomial(3).Eval))
	assert.ErrorContains(t, err, "move x nearer to 0")
}

func TestOverflowOnTheLogScaleIsNeverNaN(t *testing.T) {
	p := condition(t, gp.Model{Kernel: kernels.Constant(1e4), Transform: gp.LogTransform}, gp.Data{})
	at := must(p.Predict(t.Context(), gp.Points(0)))
	assert.Equal(t, []float64{math.Inf(1), math.Inf(1), 1}, []float64{at.Mean[0], at.LatentVar[0], at.Quantile(0, 0.5)})
}

func TestAStreamKeepsItsLabelsAndRenewsItsInducingPoints(t *testing.T) {
	labels := gp.Labels{Inputs: []gp.Column{{Name: "t"}}, Output: gp.Column{Name: "level"}}
	m, d := gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseVariance(0.01), Solver: gp.Inducing{Count: 10}}, waves(16, 1, 1)
	p := condition(t, m, gp.Data{Labels: labels})
	for i := range d.Y {
		p = must(p.Update(t.Context(), rows(d, i, i+1)))
	}
	samePredictions(t, condition(t, withSolver(m, p.Solver()), d), p, gp.Points(1, 2), 1e-9)
	assert.InDelta(t, condition(t, m, d).Evidence().Log, p.Evidence().Log, 1, "what stale points may cost before they are renewed")
	beyond := must(p.Update(t.Context(), gp.Series([]float64{20}, []float64{5})))
	assert.InDelta(t, 5/1.01, must(beyond.Mean(t.Context(), gp.Points(20)))[0], 1e-9)
	samePredictions(t, condition(t, m, rows(d, 12, 16)), must(p.KeepLast(t.Context(), 4)), gp.Points(1, 2), 0)
	assert.Equal(t, labels, p.Data().Labels)

	d.Labels.Inputs = []gp.Column{{Name: "depth"}}
	_, err := p.Update(t.Context(), d)
	assert.ErrorContains(t, err, "in the model's order")
}

func TestNeighborsReportTheirJitter(t *testing.T) {
	d := gp.Series(floats.Span(make([]float64, 200), 0, 1), make([]float64, 200))
	assert.Positive(t, condition(t, gp.Model{Kernel: kernels.RBF(0.5), Solver: gp.Neighbors{}}, d).Jitter())
	assert.Zero(t, condition(t, gp.Model{Kernel: kernels.Matern12(), Solver: gp.Neighbors{}}, d).Jitter())
}
