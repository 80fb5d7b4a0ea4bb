package main

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
)

// Two rows at one input, under a kernel of variance 1 and noise 0.1, leave a latent variance of 1/21 there.
func TestQuantilesAndAbove(t *testing.T) {
	const oneSD = "0.8413447460685429"
	sd := math.Sqrt(1.0/21 + 0.1)
	model := saved(t, "x,y\n1,1\n1,3\n", "rbf", "--trend", "none")
	out := parseCSV(t, succeed(t, "x\n1\n", "predict", model, "-", "--quantiles", ".5,"+oneSD, "--above", "4", "--samples", "1").stdout)
	assert.Equal(t, strings.Fields("x mean latent_sd observed_sd lower upper q0.5 q"+oneSD+" p_above sample_1"), out[0])
	assert.InDelta(t, 40.0/21, out.numbers(t, "q0.5")[0], 1e-12)
	assert.InDelta(t, 40.0/21+sd, out.numbers(t, "q"+oneSD)[0], 1e-12)
	assert.InEpsilon(t, math.Erfc((4-40.0/21)/sd/math.Sqrt2)/2, out.numbers(t, "p_above")[0], 1e-10)

	model = saved(t, "x,y\n1,1\n1,3\n", "rbf", "--trend", "none", "--transform", "log")
	out = parseCSV(t, succeed(t, "x\n1\n", "predict", model, "-", "--quantiles", "0.5", "--above", "-1").stdout)
	assert.InDelta(t, math.Pow(3, 10.0/21), out.numbers(t, "q0.5")[0], 1e-12)
	assert.Equal(t, []string{"1"}, out.column(t, "p_above"))
}

func TestQuestionsRefuseWrongUsage(t *testing.T) {
	model := saved(t, plane, "rbf(2)")
	for want, flags := range map[string][]string{
		`"90" is not a probability`: {"--quantiles", "0.1,90"},
		"east, north":               {"--slope", "depth"},
		"does not go with":          {"--total", "--slope", "east"},
		"a finite number":           {"--above", "NaN"},
	} {
		o := gpdemo(t, "", append([]string{"predict", model, "--grid", "2"}, flags...)...)
		assert.Equal(t, exitUsage, o.code, want)
		assert.Contains(t, o.stderr, want)
	}
}

// A line through the rows, with so wide a prior that it is the least-squares one: 2 a day, and Σ(x − x̄)² = 8.
func TestSlopeAndTotalOfALine(t *testing.T) {
	model := saved(t, "day,y\n2024-01-01,1\n2024-01-03,5\n2024-01-05,9\n", "0", "--trend", "linear")
	out := parseCSV(t, succeed(t, "", "predict", model, "--ahead", "2", "--slope", "DAY").stdout)
	assert.InDeltaSlice(t, []float64{2, 2}, out.numbers(t, "slope"), 1e-12)
	assert.InDelta(t, math.Sqrt(0.1/8), out.numbers(t, "slope_sd")[1], 1e-12)

	out = parseCSV(t, succeed(t, "", "predict", model, "--ahead", "2", "--total", "--level", "0.6826894921370859", "--above", "30").stdout)
	sd := math.Sqrt(0.1 * (2*2.0/3 + (4+6)*(4+6)/8.0 + 2))
	require.Equal(t, sheet{{"mean", "lower", "upper", "p_above"}, out[1]}, out)
	for name, want := range map[string]float64{"mean": 30, "lower": 30 - sd, "upper": 30 + sd, "p_above": 0.5} {
		assert.InDelta(t, want, out.numbers(t, name)[0], 1e-10, name)
	}
}

func TestTotalsOfOutputsAndClasses(t *testing.T) {
	const rows = "x,a,b,kind\n0,1,10,cat\n1,2,20,dog\n2,3,35,emu\n3,5,40,emu\n"
	model := saved(t, rows, "select(0, rbf)*select(1, same)", "--x", "x", "--y", "a,b")
	each := parseCSV(t, succeed(t, "", "predict", model, "--grid", "3", "--output", "b").stdout)
	out := parseCSV(t, succeed(t, "", "predict", model, "--grid", "3", "--total").stdout)
	assert.Equal(t, []string{"a", "b"}, out.column(t, "output"))
	assert.InDelta(t, floats.Sum(each.numbers(t, "mean")), out.numbers(t, "mean")[1], 1e-10)
	assert.Equal(t, sheet{out[0][1:], out[2][1:]}, parseCSV(t, succeed(t, "", "predict", model, "--grid", "3", "--total", "--output", "b").stdout))

	succeed(t, rows, "fit", "-", "--x", "x", "--y", "kind", "--kernel", "rbf", "--no-optimize", "-o", model)
	out = parseCSV(t, succeed(t, "", "predict", model, "--grid", "1:1:1", "--total").stdout)
	assert.Equal(t, []string{"cat", "dog", "emu"}, out.column(t, "class"))
	assert.InDelta(t, 1, floats.Sum(out.numbers(t, "mean")), 1e-6)
	out = parseCSV(t, succeed(t, "", "predict", model, "--grid", "1:1:1", "--slope", "x").stdout)
	assert.InDelta(t, -out.numbers(t, "slope_emu")[0], out.numbers(t, "slope_cat")[0]+out.numbers(t, "slope_dog")[0], 1e-6)
	assert.Contains(t, gpdemo(t, "", "predict", model, "--grid", "2", "--above", "1").stderr, "no order")
}

func TestAJaggedKernelGivesAverageSlopes(t *testing.T) {
	model := saved(t, plane, "select(0, rbf) + select(1, matern12)")
	assert.Contains(t, succeed(t, "", "predict", model, "--grid", "2", "--slope", "north").stderr, "jagged along north")
	assert.NotContains(t, succeed(t, "", "predict", model, "--grid", "2", "--slope", "east").stderr, "jagged")
}
