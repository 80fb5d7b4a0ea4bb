package ascent

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func beliefsCase(t *testing.T) (gp.Model, gp.Data, []Belief) {
	t.Helper()
	var x, y []float64
	for i := range 40 {
		x, y = append(x, float64(i)), append(y, 30*math.Sin(float64(i)/4)+3*math.Cos(float64(i*i)))
	}
	k, err := kernels.Parse("2*matern32(length=bounded(5, 1, 50)) + 1*after(location=20, width=fixed(1))")
	if err != nil {
		t.Fatal(err)
	}
	m := gp.Model{Kernel: k, Noise: gp.BoundedNoise(0.5, 0.1, 0), Trend: gp.ConstantTrend()}
	return m, gp.Series(x, y), []Belief{
		{Median: 0.1, Spread: 2, Scaled: true, Power: 1.5}, {Median: 8, Spread: 1},
		{Median: 1, Spread: 1, Scaled: true}, {Median: 18, Spread: 0.3}, {}, {Median: 0.1, Spread: 2, Scaled: true},
	}
}

func TestLogPosteriorGradient(t *testing.T) {
	m, d, beliefs := beliefsCase(t)
	p, err := newLogPosterior(t.Context(), m, d, beliefs)
	if err != nil {
		t.Fatal(err)
	}
	x := p.position()
	_, got, _ := p.evaluate(t.Context(), x)
	for i, param := range m.Params() {
		if math.Abs(p.values[i]-param.Value) > 1e-12*param.Value {
			t.Errorf("%s starts at %v, not at %v", param.Name, p.values[i], param.Value)
		}
	}
	want := fd.Gradient(nil, func(x []float64) float64 {
		value, _, _ := p.evaluate(t.Context(), x)
		return value
	}, x, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("the gradient is %v, and by differences %v", got, want)
	}
}

func TestModeIsFoundFromAnyScaleAndStays(t *testing.T) {
	m, d, beliefs := beliefsCase(t)
	first, err := Mode(t.Context(), m, d, beliefs, &ModeSettings{Tolerance: 1e-8, Steps: 200, Rescale: true})
	if err != nil {
		t.Fatal(err)
	}
	again, _ := Mode(t.Context(), first.Model, d, beliefs, nil)
	plain, _ := Mode(t.Context(), m, d, beliefs, &ModeSettings{Tolerance: 1e-8, Steps: 200})
	for _, other := range []*Peak{again, plain} {
		if math.Abs(other.LogEvidence-first.LogEvidence) > 0.01 || math.Abs(other.LogPrior-first.LogPrior) > 0.01 {
			t.Errorf("got %+v, want %+v", other, first)
		}
	}
	if again.Evaluations > 2 {
		t.Errorf("a start at the mode took %d evaluations", again.Evaluations)
	}
}
