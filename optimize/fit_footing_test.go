package optimize_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

func warningOf(t *testing.T, warnings []optimize.Warning, kind optimize.WarningKind) optimize.Warning {
	t.Helper()
	at := slices.Index(kindsOf(warnings), kind)
	require.GreaterOrEqual(t, at, 0, "no warning of kind %s in %v", kind, warnings)
	return warnings[at]
}

func TestAPeriodShorterThanEveryGapIsFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var x, y []float64
	for _, night := range rng.Perm(150)[:60] {
		time := float64(night) + 0.25*rng.Float64()
		x, y = append(x, time), append(y, math.Sin(2*math.Pi*time/0.43)+0.15*rng.NormFloat64())
	}
	r := fit("periodic", gp.Series(x, y), &optimize.Settings{Starts: 2})
	assert.InEpsilon(t, 0.43, periodsOf(r.Posterior.Model())[0], 1e-3)
}

func TestPolynomialsFarFromZero(t *testing.T) {
	cubicAbout := func(middle float64) gp.Data {
		y := sampled(41, 0.4, func(x float64) float64 { return (x - 20) * (x - 20) * (x - 20) / 800 }).Y
		return gp.Series(floats.Span(make([]float64, 41), middle-20, middle+20), y)
	}
	assert.NotContains(t, kindsOf(fit("polynomial(degree=3)", cubicAbout(0), nil).Warnings), optimize.FarFromZero)
	// Here the variance must be some 1e8 times the data's, which rounding still allows.
	assert.InDelta(t, 0.16, fit("polynomial(degree=3)", cubicAbout(200), nil).Posterior.Model().Noise.At(nil), 0.08)

	years := cubicAbout(2000)
	for _, text := range []string{"polynomial(degree=3)", "basis(polynomial(degree=3))"} {
		warnings := fit(text, years, &optimize.Settings{Starts: 1}).Warnings
		assert.Contains(t, warningOf(t, warnings, optimize.FarFromZero).Message, "subtracting 2000")
	}
	c := must(optimize.Compare(t.Context(), candidates(years, "rbf", "polynomial(degree=3)"), years, &optimize.Settings{Starts: 1, Samples: 32}))
	assert.Contains(t, warningOf(t, c.Warnings, optimize.FarFromZero).Message, "polynomial(degree=3): ")
}

func TestExtremeTargetsAreRefused(t *testing.T) {
	for _, size := range []float64{1e-320, 1e-170, 1e170} {
		_, err := optimize.Complete("rbf", gp.Series([]float64{1, 2, 3}, []float64{size, -size, size / 2}))
		assert.ErrorIs(t, err, gp.ErrData)
		assert.ErrorContains(t, err, "from 1e-140 to 1e+140")
	}
}

func TestCopiedRowsDoNotChooseTheNoise(t *testing.T) {
	clean := simulate("matern52(8)", 0.04, 30, 4, 1)
	pasted := must(clean.Rows(append(points.UpTo(30), 7, 2)))
	m, settings := must(optimize.Complete("matern52", clean)), &optimize.Settings{Starts: 3, Samples: 64}
	want := must(optimize.Marginalize(t.Context(), m, clean, settings))
	got := must(optimize.Marginalize(t.Context(), m, pasted, settings))
	assert.Equal(t, want.Intervals, got.Intervals)
	assert.InDelta(t, got.Fit.Posterior.Evidence().Log+want.LogOccam, got.LogEvidence, 1e-9)
	assert.InDelta(t, want.Laplace-want.LogEvidence, got.Laplace-got.LogEvidence, 1e-9)
	assert.Equal(t, 32, got.Predictor.Members()[0].Posterior.Len())

	r := must(optimize.Fit(t.Context(), m, pasted, settings))
	assert.Equal(t, valuesOf(want.Fit.Posterior.Model()), valuesOf(r.Posterior.Model()))
	assert.Equal(t, 32, r.Posterior.Len())
	warning := warningOf(t, r.Warnings, optimize.CopiedRows)
	assert.Contains(t, warning.Message, "row 30 is an exact copy of row 7, row 31 is an exact copy of row 2;")
	assert.Contains(t, warning.Naming(func(row int) string { return fmt.Sprint("line ", row+2) }), "line 32 is an exact copy of line 9")

	firstStep := func(d gp.Data) float64 {
		return must(optimize.Search(t.Context(), usual, d, &optimize.Settings{Budget: 8})).Steps[1].LogEvidence
	}
	assert.InDelta(t, firstStep(clean), firstStep(pasted), 0.1)
}

func TestDataWithoutNoiseInterpolate(t *testing.T) {
	exact := sampled(25, 0, func(x float64) float64 { return math.Sin(x / 3) })
	for _, d := range []gp.Data{exact, must(exact.Rows(append(points.UpTo(25), 3)))} {
		r := fit("rbf", d, &optimize.Settings{Starts: 2})
		assert.InDeltaSlice(t, d.Y, must(r.Posterior.Mean(t.Context(), d.X)), 1e-5)
		assert.NotContains(t, kindsOf(r.Warnings), optimize.NotConverged)
	}
}

func TestNilArgumentsAreErrors(t *testing.T) {
	ctx, d := t.Context(), seasonal(10)
	for name, c := range map[string]struct {
		m gp.Model
		d gp.Data
	}{"kernel": {gp.Model{}, d}, "matrix": {gp.Model{Kernel: kernels.RBF()}, gp.Data{Y: d.Y}}} {
		_, err := optimize.Fit(ctx, c.m, c.d, nil)
		assert.Error(t, err, name)
		_, err = optimize.Marginalize(ctx, c.m, c.d, nil)
		assert.Error(t, err, name)
		_, err = optimize.Compare(ctx, []optimize.Candidate{{Model: c.m}}, c.d, nil)
		assert.Error(t, err, name)
		_, _, err = optimize.ChooseSolver(c.m, c.d)
		assert.Error(t, err, name)
	}
	_, err := optimize.Search(ctx, usual, gp.Data{Y: d.Y}, nil)
	assert.ErrorIs(t, err, gp.ErrData)
	_, err = optimize.Diagnose(ctx, nil)
	assert.ErrorIs(t, err, gp.ErrModel)
	_, err = optimize.Explain(ctx, nil)
	assert.ErrorIs(t, err, gp.ErrModel)
	_, err = optimize.LogAdvantage(ctx, nil)
	assert.ErrorIs(t, err, gp.ErrModel)
}
