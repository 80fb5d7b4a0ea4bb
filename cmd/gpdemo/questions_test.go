package main

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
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
		"a finite number":           {"--above", "NaN"},
	} {
		o := gpdemo(t, "", append([]string{"predict", model, "--grid", "2"}, flags...)...)
		assert.Equal(t, exitUsage, o.code, want)
		assert.Contains(t, o.stderr, want)
	}
}
