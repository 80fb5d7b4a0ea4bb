package gp_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

var ownScales = []gp.OutputScale{
	{Transform: gp.LogTransform},
	{Transform: gp.Logit(0, 1)},
	{Transform: gp.Angle(0)},
	{Bounds: gp.Bounds{Low: 0, High: math.Inf(1)}},
}

// unlikeOutputs returns an amount, a share, an angle about north, and an amount near its bound.
func unlikeOutputs(rows int) (x []float64, y [][]float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y = floats.Span(make([]float64, rows), 0, 5), make([][]float64, len(ownScales))
	for _, at := range x {
		f := func() float64 { return math.Sin(at) + 0.3*rng.NormFloat64() }
		for k, v := range []float64{math.Exp(f()), 1 / (1 + math.Exp(-f())), math.Mod(360+f(), 360), math.Abs(1 + f())} {
			y[k] = append(y[k], v)
		}
	}
	return x, y
}

func stackedModel(t *testing.T, kernel string, x []float64, y [][]float64) (gp.Model, gp.Data) {
	k, err := kernels.Parse(kernel)
	require.NoError(t, err)
	d, err := gp.Stack(gp.Data{X: gp.Points(x...)}, []string{"a", "b", "c", "d"}, y...)
	require.NoError(t, err)
	return gp.Model{Kernel: k, Noise: gp.NoiseVariance(0.1), Scales: gp.ScalesByOutput(1, ownScales...)}, d
}

func TestUnrelatedOutputsOnTheirOwnScalesAreAsEachAlone(t *testing.T) {
	ctx := t.Context()
	x, y := unlikeOutputs(15)
	m, d := stackedModel(t, "select(0, matern52) * select(1, same)", x, y)
	first, rest := must(d.Rows([]int{0, 1, 2, 3})), make([]int, len(d.Y)-4)
	for i := range rest {
		rest[i] = 4 + i
	}
	var file bytes.Buffer
	require.NoError(t, gp.Save(&file, must(must(m.Condition(ctx, first)).Update(ctx, must(d.Rows(rest))))))
	p := must(gp.Load(ctx, &file, nil))

	at := mat.NewDense(4, 2, []float64{4.2, 0, 4.2, 1, 4.2, 2, 4.2, 3})
	together := must(must(p.Predict(ctx, at)).WithNoise([]float64{0.01, 0.01, 0.01, 0.01}))
	heldOut, slopes := must(p.LeaveOneOut(ctx)), must(gp.Slope(ctx, p, at, 0, nil))
	var evidence float64
	for k, own := range ownScales {
		alone := must(gp.Model{Kernel: kernels.Matern52(1), Noise: m.Noise, Transform: own.Transform, Bounds: own.Bounds}.Condition(ctx, gp.Series(x, y[k])))
		evidence += alone.Evidence().Log
		want := must(must(alone.Predict(ctx, gp.Points(4.2))).WithNoise([]float64{0.01}))
		assert.InDeltaSlice(t,
			[]float64{want.Mean[0], want.LatentVar[0], want.Quantile(0, 0.1), want.LogDensity(0, 0.5), want.Nearest(0, 359)},
			[]float64{together.Mean[k], together.LatentVar[k], together.Quantile(k, 0.1), together.LogDensity(k, 0.5), together.Nearest(k, 359)}, 1e-9)
		assert.InDelta(t, must(alone.LeaveOneOut(ctx)).Mean[3], heldOut.Mean[4*3+k], 1e-9)
		assert.InDelta(t, must(gp.Slope(ctx, alone, gp.Points(4.2), 0, nil)).Mean[0], slopes.Mean[k], 1e-6)
	}
	assert.InDelta(t, evidence, p.Members()[0].Posterior.Evidence().Log, 1e-8)

	_, err := gp.Update(ctx, p, gp.Data{X: mat.NewDense(1, 2, []float64{1, 1}), Y: []float64{1.5}})
	require.ErrorContains(t, err, "logit")
	m.Scales = gp.ScalesByOutput(2, ownScales...)
	_, err = m.Condition(ctx, d)
	require.ErrorIs(t, err, gp.ErrModel)
}

func TestOutputsOnUnlikeScalesCovaryAsTheirSamplesDo(t *testing.T) {
	ctx := t.Context()
	x, y := unlikeOutputs(6)
	m, d := stackedModel(t, "0.3 * select(0, matern52)", x, y)
	p, at := must(m.Condition(ctx, d)), mat.NewDense(3, 2, []float64{7, 0, 7, 1, 7, 2})
	joint, draws := must(p.Joint(ctx, at)), must(p.Sample(ctx, at, 20_000, 1))
	for a := range 3 {
		for b := range 3 {
			assert.InEpsilon(t, stat.Covariance(draws.RawRowView(a), draws.RawRowView(b), nil), joint.LatentCov.At(a, b), 0.06)
		}
	}
	total := must(gp.Total(ctx, p, at, nil))
	assert.InDelta(t, floats.Sum(joint.Mean), total.Mean[0], 1e-9)
	assert.InEpsilon(t, mat.Sum(joint.LatentCov), total.LatentVar[0], 0.06)
}

func TestHeavyTailsMayBeThoseOfOneOutput(t *testing.T) {
	ctx := t.Context()
	x, y := unlikeOutputs(20)
	y[3][7] = 50
	k := must(kernels.Parse("select(0, matern52) * select(1, same)"))
	d := must(gp.Stack(gp.Data{X: gp.Points(x...)}, []string{"a", "d"}, y[0], y[3]))
	scales := gp.ScalesByOutput(1, gp.OutputScale{Transform: gp.LogTransform, Gaussian: true}, gp.OutputScale{})
	both := must(gp.Model{Kernel: k, Noise: gp.NoiseVariance(0.1), Likelihood: gp.StudentT(4), Scales: scales}.Condition(ctx, d))
	gaussian := must(gp.Model{Kernel: kernels.Matern52(1), Noise: gp.NoiseVariance(0.1), Transform: gp.LogTransform}.Condition(ctx, gp.Series(x, y[0])))
	heavy := must(gp.Model{Kernel: kernels.Matern52(1), Noise: gp.NoiseVariance(0.1), Likelihood: gp.StudentT(4)}.Condition(ctx, gp.Series(x, y[3])))
	assert.InDelta(t, gaussian.Evidence().Log+heavy.Evidence().Log, both.Evidence().Log, 1e-6)
	together := must(both.Predict(ctx, mat.NewDense(2, 2, []float64{2, 0, 2, 1})))
	for code, alone := range []*gp.Posterior{gaussian, heavy} {
		assert.InDelta(t, must(alone.Predict(ctx, gp.Points(2))).Quantile(0, 0.99), together.Quantile(code, 0.99), 1e-5)
	}
}
