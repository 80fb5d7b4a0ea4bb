package gp_test

import (
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels"
)

func TestNoRowsGiveThePrior(t *testing.T) {
	k := parse(t, "2*rbf")
	p := condition(t, gp.Model{Kernel: k, Noise: gp.NoiseVariance(0.5), Mean: gp.LinearMean(1, 2)}, gp.Data{})
	x := gp.Points(0, 1)
	at := must(p.Predict(t.Context(), x))
	assert.Equal(t, []float64{1, 3}, at.Mean)
	assert.Equal(t, []float64{2.5, 2.5}, at.ObservedVar)
	assert.Equal(t, []float64{0, 0}, at.Informed)
	assert.True(t, mat.Equal(must(kernels.Gram(k, x)), must(p.Joint(t.Context(), x)).LatentCov))
	assert.Zero(t, p.Evidence().Log)
	assert.Equal(t, []float64{0, 0, 0}, must(p.Gradient(t.Context())))
	assert.Empty(t, must(p.LeaveOneOut(t.Context())).Mean)
	assert.True(t, must(p.Weights(t.Context(), x)).IsEmpty())
}

func TestNoQueryPointsGiveEmptyResults(t *testing.T) {
	p := condition(t, gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseVariance(0.1), Trend: gp.ConstantTrend()}, waves(5, 1, 1))
	assert.Empty(t, must(p.Predict(t.Context(), nil)).Mean)
	assert.True(t, must(p.Joint(t.Context(), nil)).LatentCov.IsEmpty())
	assert.True(t, must(p.Sample(t.Context(), nil, 3, 1)).IsEmpty())
	assert.Len(t, must(p.Components(t.Context(), nil)), 2)
}

func TestMeanAndNoiseFunctionsEqualTheirValues(t *testing.T) {
	d, x := waves(20, 1, 1), gp.Points(0.5, 4)
	noise := func(x []float64) float64 { return 0.01 + 0.1*x[0] }
	got := condition(t, gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseFunc(noise), Mean: gp.MeanFunc(func(x []float64) float64 { return x[0] })}, d)
	for i := range d.Y {
		d.Y[i] -= d.X.At(i, 0)
		d.NoiseVar = append(d.NoiseVar, noise([]float64{d.X.At(i, 0)}))
	}
	want := condition(t, gp.Model{Kernel: kernels.RBF()}, d)
	assert.InDelta(t, want.Evidence().Log, got.Evidence().Log, 1e-12)
	a, b := must(must(want.Predict(t.Context(), x)).WithNoise([]float64{0.06, 0.41})), must(got.Predict(t.Context(), x))
	floats.Add(a.Mean, []float64{0.5, 4})
	reference.Match(t, "mean", a.Mean, b.Mean, 1e-12)
	reference.Match(t, "observed variance", a.ObservedVar, b.ObservedVar, 1e-12)
	assert.Len(t, must(got.Gradient(t.Context())), 1)
}

func TestInputsAreCopied(t *testing.T) {
	d, x := waves(10, 1, 1), gp.Points(1)
	p := condition(t, gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseVariance(0.1)}, d)
	d.X.(*mat.Dense).Zero()
	clear(d.Y)
	clear(p.Data().Y)
	samePredictions(t, condition(t, p.Model(), waves(10, 1, 1)), p, x, 0)
	assert.Equal(t, waves(10, 1, 1).Y, p.Data().Y)
}

func TestSamplesHaveTheJointDistribution(t *testing.T) {
	d := gp.Series([]float64{0, 1, 2}, []float64{1, 3, 2})
	x := gp.Points(0.4, 0.4, 1, 1.5, 3) // a repeat and a row of the data make the covariance singular
	const count = 40_000
	for _, m := range []gp.Model{
		{Kernel: kernels.RBF(), Trend: gp.ConstantTrend()},
		{Kernel: parse(t, "0.1*rbf"), Noise: gp.NoiseVariance(0.05), Transform: gp.LogTransform},
	} {
		p := condition(t, m, d)
		draws, joint := must(p.Sample(t.Context(), x, count, 7)), must(p.Joint(t.Context(), x))
		var cov mat.SymDense
		stat.CovarianceMatrix(&cov, draws.T(), nil)
		reference.Match(t, "covariance", reference.Flat(joint.LatentCov), reference.Flat(&cov), 0.04)
		for i, mean := range joint.Mean {
			assert.InDelta(t, mean, stat.Mean(draws.RawRowView(i), nil), 1e-9+4*math.Sqrt(joint.LatentCov.At(i, i)/count))
		}
		reference.Match(t, "the repeat", draws.RawRowView(0), draws.RawRowView(1), 1e-13)
		assert.True(t, mat.Equal(draws, must(p.Sample(t.Context(), x, count, 7))))
	}
}

func TestPriorSamplesOfASmoothKernelAreSmooth(t *testing.T) {
	x := gp.Points(floats.Span(make([]float64, 500), 0, 1)...)
	draw := mat.Col(nil, 0, must(condition(t, gp.Model{Kernel: kernels.RBF()}, gp.Data{}).Sample(t.Context(), x, 1, 1)))
	for i := 2; i < len(draw); i++ {
		require.InDelta(t, 0, draw[i]-2*draw[i-1]+draw[i-2], 1e-4)
	}
	assert.Greater(t, floats.Max(draw)-floats.Min(draw), 0.01)
}

func TestComponentsAreEachSummandsPosterior(t *testing.T) {
	d, x := waves(25, 1, 1), gp.Points(0.3, 1.7, 5)
	p := condition(t, gp.Model{Kernel: parse(t, "2*rbf + 0.5*periodic"), Noise: gp.NoiseVariance(0.1), Trend: gp.ConstantTrend()}, d)
	parts := must(p.Components(t.Context(), x))
	require.Len(t, parts, 3)
	total := make([]float64, 3)
	for _, part := range parts {
		floats.Add(total, part.Mean)
	}
	reference.Match(t, "sum of means", must(p.Mean(t.Context(), x)), total, 1e-13)

	// Each summand is the whole function of a model that calls the others noise.
	const wide = 1e7
	for i, c := range [][2]string{{"2*rbf", "0.5*periodic + 1e7"}, {"0.5*periodic", "2*rbf + 1e7"}, {"1e7", "2*rbf + 0.5*periodic"}} {
		d.NoiseCov = must(kernels.Gram(parse(t, c[1]), d.X))
		want := must(condition(t, gp.Model{Kernel: parse(t, c[0]), Noise: gp.NoiseVariance(0.1)}, d).Predict(t.Context(), x))
		reference.Match(t, c[0]+" mean", want.Mean, parts[i].Mean, 100/wide)
		reference.Match(t, c[0]+" variance", want.LatentVar, parts[i].LatentVar, 100/wide)
	}
}

func TestUpdateEqualsConditioningOnAllRows(t *testing.T) {
	k, noise, x := parse(t, "2*matern52([1, 2])"), gp.NoiseVariance(0.01), waves(6, 2, 2).X
	plain, bars, correlated := waves(40, 2, 1), waves(40, 2, 1), waves(40, 2, 1)
	bars.NoiseVar = floats.Span(make([]float64, 40), 0.1, 0.2)
	cov := mat.NewSymDense(40, nil)
	cov.SliceSym(5, 7).(*mat.SymDense).CopySym(mat.NewSymDense(2, []float64{0.2, 0.1, 0.1, 0.2}))
	correlated.NoiseCov = cov
	for _, d := range []gp.Data{plain, bars, correlated} {
		for _, m := range []gp.Model{
			{Kernel: k},
			{Kernel: k, Noise: noise, Trend: gp.LinearTrend()},
			{Kernel: k, Noise: noise, Trend: gp.ConstantTrend(), Mean: gp.LinearMean(1, 1, 1), Transform: gp.LogTransform},
		} {
			p := condition(t, m, rows(d, 0, 4))
			for _, cut := range [][2]int{{4, 5}, {5, 7}, {7, 25}, {25, 25}, {25, 26}, {26, 40}} {
				p = must(p.Update(t.Context(), rows(d, cut[0], cut[1])))
			}
			want := condition(t, m, d)
			samePredictions(t, want, p, x, 1e-9)
			assert.InEpsilon(t, want.Evidence().Log, p.Evidence().Log, 1e-9)
			reference.Match(t, "gradient", must(want.Gradient(t.Context())), must(p.Gradient(t.Context())), 1e-8)
			samePredictions(t, condition(t, m, rows(d, 30, 40)), must(p.KeepLast(t.Context(), 10)), x, 0)
		}
	}
}

func TestUpdatesOfOnePosteriorDoNotMeet(t *testing.T) {
	m, d := gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseVariance(0.1)}, waves(30, 1, 1)
	base := must(condition(t, m, gp.Data{}).Update(t.Context(), rows(d, 0, 20)))
	var group sync.WaitGroup
	for i := 20; i < 30; i++ {
		group.Go(func() {
			p := must(base.Update(t.Context(), rows(d, i, i+1)))
			assert.Equal(t, append(d.Y[:20:20], d.Y[i]), p.Data().Y)
			samePredictions(t, condition(t, m, p.Data()), p, gp.Points(1, 2), 1e-12)
		})
	}
	group.Wait()
	assert.Equal(t, 20, base.Len())
}

func TestInformedFallsAwayFromTheData(t *testing.T) {
	p := condition(t, gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseVariance(0.01), Trend: gp.ConstantTrend()}, waves(20, 1, 1))
	informed := must(p.Predict(t.Context(), gp.Points(1.5, 30))).Informed
	assert.Greater(t, informed[0], 0.99)
	assert.Less(t, informed[1], 1e-9)
}
