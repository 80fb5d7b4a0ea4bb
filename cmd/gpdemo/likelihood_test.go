package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// tabulate returns a CSV file of 40 rows, with x from 0 to 3.9.
func tabulate(header string, rest func(i int, x float64) string) string {
	text := header + "\n"
	for i := range 40 {
		text += fmt.Sprintf("%g,%s\n", float64(i)/10, rest(i, float64(i)/10))
	}
	return text
}

func fitToFile(t *testing.T, data string, flags ...string) (model string, report outcome) {
	model = tempPath(t, "model.json")
	return model, succeed(t, data, append([]string{"fit", "-", "-o", model, "--starts", "1"}, flags...)...)
}

func TestTwoLabelsAreBernoulliHoweverTheyAreWritten(t *testing.T) {
	labelled := func(no, yes string) string {
		return tabulate("x,sick", func(i int, x float64) string {
			if (x > 2) != (i%9 == 4) {
				return yes
			}
			return no
		})
	}
	var want []float64
	for _, c := range []struct {
		no, yes string
		flags   []string
	}{
		{"0", "1", []string{"--likelihood", "bernoulli"}},
		{"-1", "1", []string{"--likelihood", "Bernoulli"}},
		{"No", "Yes", []string{"--y", "sick"}},
		{"FALSE", "TRUE", []string{"--likelihood", "bernoulli"}},
	} {
		model, report := fitToFile(t, labelled(c.no, c.yes), c.flags...)
		assert.Contains(t, report.stdout, "the probability that sick is "+c.yes)
		assert.Contains(t, report.stdout, "mislabelled")
		out := parseCSV(t, succeed(t, "x,sick\n0.2,"+c.no+"\n3.5,"+c.no+"\n", "predict", model, "-").stdout)
		assert.Equal(t, "x,sick,mean,latent_sd,observed_sd,lower,upper,z,log_density,link_mean,link_sd", strings.Join(out[0], ","))
		if want == nil {
			want = out.numbers(t, "mean")
			assert.True(t, want[0] < 0.3 && want[1] > 0.7, want)
		}
		assert.Equal(t, want, out.numbers(t, "mean"))
		assert.InDelta(t, math.Log(1-want[1]), out.numbers(t, "log_density")[1], 1e-9)
	}
}

func TestClassesArePredictedByName(t *testing.T) {
	data := tabulate("x,kind", func(_ int, x float64) string { return []string{"low", "=mid", "top"}[int(x/1.4)] })
	model, report := fitToFile(t, data, "--y", "kind", "--json", "--kernel", "fixed(9)*rbf(fixed(1))")
	assert.Equal(t, "classes", report.json(t)["likelihood"])
	// Only the four rows beside the two borders can be mistaken.
	assert.LessOrEqual(t, report.json(t)["leave_one_out"].(map[string]any)["error_rate"], 4.0/40)

	predicted := succeed(t, "x,kind\n0.3,LOW\n3.7,other\n", "predict", model, "-", "--samples", "1")
	out := parseCSV(t, predicted.stdout)
	assert.Equal(t, "x,kind,predicted,p_=mid,p_low,p_top,log_density,sample_1", strings.Join(out[0], ","))
	assert.Equal(t, []string{"low", "top"}, out.column(t, "predicted"))
	assert.InDelta(t, 1, out.numbers(t, "p_low")[0]+out.numbers(t, "p_=mid")[0]+out.numbers(t, "p_top")[0], 1e-9)
	assert.InDelta(t, math.Log(out.numbers(t, "p_low")[0]), out.numbers(t, "log_density")[0], 1e-9)
	assert.Contains(t, predicted.stderr, "never seen the kind other")

	assert.Contains(t, gpdemo(t, "x,kind\n1,other\n", "update", model, "-").stderr, "never seen the kind other")
	assert.Contains(t, succeed(t, "x,kind\n0.15,Low\n", "update", model, "-").stdout, "now has 41 rows")
}

func TestCountsAreScaledByTheirExposure(t *testing.T) {
	data := tabulate("x,claims,years", func(i int, _ float64) string { return fmt.Sprintf("%d,%d", 3*(1+i%4)+i%3-1, 1+i%4) })
	model, report := fitToFile(t, data, "--y", "claims", "--likelihood", "poisson", "--exposure-column", "years", "--holdout", "4")
	assert.Regexp(t, `Inputs +x\n(?s:.*)Exposure +years`, report.stdout)
	out := parseCSV(t, succeed(t, "x,years\n1,1\n1,10\n1,0\n", "predict", model, "-").stdout)
	assert.InDeltaSlice(t, []float64{3, 30, 0}, out.numbers(t, "mean"), 1)
	assert.Equal(t, []string{"0", "19", "0"}, out.column(t, "lower"))
	assert.Contains(t, succeed(t, "", "predict", model, "--ahead", "1").stderr, "an exposure of 1")
	assert.Contains(t, gpdemo(t, "x,claims\n1,2\n", "update", model, "-").stderr, "has no exposure")
}

func TestStudentListsTheLinesSetAside(t *testing.T) {
	data := tabulate("x,y", func(i int, x float64) string {
		if i == 12 {
			return "90"
		}
		return fmt.Sprint(math.Sin(x) + 0.05*math.Sin(1e3*x))
	})
	_, gaussian := fitToFile(t, data, "--likelihood", "gaussian")
	assert.Regexp(t, "line 14 is .*--likelihood student", gaussian.stderr)
	_, robust := fitToFile(t, data, "--likelihood", "student(freedom=fixed(4))", "--json")
	assert.Equal(t, []any{14.0}, robust.json(t)["set_aside_lines"])
}

func TestPairingsThatMakeNoSenseSayWhy(t *testing.T) {
	counts := tabulate("x,n", func(i int, _ float64) string { return fmt.Sprint(i % 3) })
	for flags, want := range map[string]string{
		"fit --likelihood poisson --transform log":           "takes no transform",
		"fit --likelihood poisson --noise varying":           "takes no noise",
		"fit --likelihood poisson --noise-sd-column x":       "does not go with counts",
		"fit --exposure-column x --kernel rbf":               "--likelihood poisson",
		"fit --likelihood bernoulli":                         "y is 2 in line 4",
		"fit --likelihood poison":                            "poisson",
		"fit --noise varying --no-optimize":                  "learned from the data",
		"compare --likelihood poisson --likelihood gaussian": "never ranked against a density",
	} {
		o := gpdemo(t, counts, append(strings.Fields(flags), "-")...)
		assert.NotEqual(t, exitOK, o.code, flags)
		assert.Contains(t, o.stderr, want, flags)
	}
	assert.Contains(t, gpdemo(t, "x,n\n1,2\n2,2.5\n3,1\n", "fit", "-", "--likelihood", "poisson").stderr, "y is 2.5 in line 3")
}
