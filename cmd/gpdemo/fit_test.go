package main

import (
	"fmt"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/optimize"
)

func TestFitAsWritten(t *testing.T) {
	o := succeed(t, "x,y\n1,1\n1,3\n", "fit", "-", "--kernel", "rbf", "--noise", "0.1", "--trend", "none", "--no-optimize", "--json")
	s := o.json(t)
	assert.InDelta(t, -12.962315097039, s["log_evidence"], 1e-11)
	for key, want := range map[string]any{
		"rows": 2.0, "kernel": "rbf(length=1)", "noise_variance": 0.1, "trend": "none", "solver": "dense", "jitter": 0.0,
	} {
		assert.Equal(t, want, s[key], key)
	}
	assert.Equal(t, map[string]any{"name": "noise", "value": 0.1, "fixed": false, "at_bound": false}, s["parameters"].([]any)[1])
	assert.NotNil(t, s["warnings"])
}

func TestTheReportedKernelCanBePastedBack(t *testing.T) {
	data := monthly(0, 36)
	fit := succeed(t, data, "fit", "-", "--json").json(t)
	text := succeed(t, data, "fit", "-").stdout
	assert.Contains(t, text, "month (dates, in days)")
	assert.Contains(t, text, "days along month")
	_, kernel, _ := strings.Cut(text, "Kernel")
	kernel, _, _ = strings.Cut(kernel, "\n")

	again := succeed(t, data, "fit", "-", "--json", "--no-optimize", "--kernel", kernel, "--noise", fmt.Sprint(fit["noise_variance"])).json(t)
	assert.InDelta(t, fit["log_evidence"], again["log_evidence"], 1e-6)
}

func TestTheReportNamesWhatWasNotUsed(t *testing.T) {
	const data = "Survey\n\nid,\"x\x1b[2J\",site,y\n1,0.5,a,3\n2,1.5,b,NA\n3,2.5,c,4\n4,4,d,8\nTotal,,,15\n"
	o := succeed(t, data, "fit", "-")
	for _, want := range []string{`x\x1b[2J`, "id (numbers the rows), site (identifier or free text)", `line 1 above the data: "Survey"`, "line 8 below the data"} {
		assert.Contains(t, o.stdout, want)
	}
	assert.NotContains(t, o.stdout+o.stderr, "\x1b")
	assert.Contains(t, o.stderr, "skipped 1 of 4 rows, as a row needs a value of y and an input (line 5)")
}

func TestResidualsFindAnOutlier(t *testing.T) {
	path := tempPath(t, "residuals.csv")
	succeed(t, monthly(0, 36)+"2021-03-15,90\n", "fit", "-", "--residuals", path, "--no-optimize", "--kernel", "50*rbf(80)", "--noise", "1")
	out := parseCSV(t, contentOf(t, path))
	assert.Equal(t, strings.Fields("month sales line mean latent_sd observed_sd lower upper z log_density"), out[0])
	assert.Equal(t, []string{"2021-03-15", "90", "38"}, out[37][:3])
	assert.Greater(t, out.numbers(t, "z")[36], 15.0)
}

func TestHoldout(t *testing.T) {
	s := succeed(t, monthly(0, 48), "fit", "-", "--holdout", "0.25", "--kernel", "periodic(period=fixed(365.25))", "--json").json(t)
	held := s["holdout"].(map[string]any)
	assert.Equal(t, []any{48.0, 12.0, "repeating the last cycle"}, []any{s["rows"], held["rows"], held["naive_method"]})
	assert.Less(t, held["rmse"], 1.2)
}

func TestErrorBars(t *testing.T) {
	model := tempPath(t, "model.json")
	o := succeed(t, "x,y,sd\n0,1,2\n", "fit", "-", "--noise-sd-column", "sd", "--no-optimize", "--kernel", "rbf", "--trend", "none", "--json", "-o", model)
	assert.InDelta(t, -0.1-math.Log(2*math.Pi*5)/2, o.json(t)["log_evidence"], 1e-14)

	out := parseCSV(t, succeed(t, "x,sd\n0,3\n", "predict", model, "-").stdout)
	assert.InDelta(t, math.Sqrt(0.8+9), out.numbers(t, "observed_sd")[0], 1e-14)
	assert.Contains(t, succeed(t, "x\n0\n", "predict", model, "-").stderr, "no column sd")
	assert.Contains(t, gpdemo(t, "x,y\n1,2\n", "update", model, "-").stderr, "no error bars")
}

func TestLogScaleStaysPositive(t *testing.T) {
	model := tempPath(t, "model.json")
	succeed(t, "x,y\n1,0.1\n2,0.3\n3,9\n4,30\n5,0.2\n", "fit", "-", "--transform", "log", "-o", model)
	for _, lower := range parseCSV(t, succeed(t, "", "predict", model, "--grid", "0:9:10").stdout).numbers(t, "lower") {
		assert.Positive(t, lower)
	}
}

func TestDemo(t *testing.T) {
	if testing.Short() {
		t.Skip("it fits 521 rows")
	}
	path := tempPath(t, "co2.png")
	o := succeed(t, "", "demo", "--plot", path)
	assert.Regexp(t, `Log evidence +-110\.[12]`, o.stdout)
	assert.Contains(t, o.stdout, "Keeling")
	_, err := png.Decode(strings.NewReader(contentOf(t, path)))
	require.NoError(t, err)
}

func TestFewRowsAreIntegratedUnasked(t *testing.T) {
	data := "x,y\n"
	for i := range 12 {
		data += fmt.Sprintf("%d,%.12f\n", i, math.Sin(float64(i)/3))
	}
	model, report := fitToFile(t, data)
	assert.Contains(t, report.stdout, "because 12 rows are too few to settle 3 parameters")
	assert.NotContains(t, report.stderr, "too narrow")
	for _, row := range regexp.MustCompile(`(?m)^  \S+ +(\S+) +(\S+) to (\S+)`).FindAllStringSubmatch(report.stdout, 3) {
		var median, lower, upper float64
		_, err := fmt.Sscan(strings.Join(row[1:], " "), &median, &lower, &upper)
		require.NoError(t, err)
		assert.True(t, lower <= median && median <= upper, row[0])
	}
	atRow := parseCSV(t, succeed(t, "x\n5\n", "predict", model, "-").stdout)
	assert.InDelta(t, math.Sin(5.0/3), atRow.numbers(t, "mean")[0], 1e-4, "data without noise are still interpolated")

	_, alone := fitToFile(t, data, "--marginalize=false")
	assert.NotContains(t, alone.stdout, "predictions average")
	assert.Contains(t, alone.stderr, "12 rows are few for 3 parameters")
}

func TestManyWarningsOfOneKindBecomeOneLine(t *testing.T) {
	warnings := slices.Repeat([]optimize.Warning{{Kind: optimize.FarFromZero, Message: "far"}}, 6)
	warnings = append(warnings, optimize.Warning{Kind: optimize.Jittered, Message: "jitter"})
	printed := func(warnings []optimize.Warning) string {
		var stderr strings.Builder
		cmd := newRoot()
		cmd.SetErr(&stderr)
		warn(cmd, warnings...)
		return stderr.String()
	}
	assert.Equal(t, "warning: far (and 5 more warnings of this kind)\nwarning: jitter\n", printed(warnings))
	assert.Equal(t, 6, strings.Count(printed(warnings[1:]), "warning:"))
}

// The start values suit the state-space solver, but with no noise left the fit ends on the dense one.
func TestTheReasonIsForTheSolverThatTheFitEndsOn(t *testing.T) {
	parabola := "x,y\n"
	for i := range 400 {
		x := float64(i) / 100
		parabola += fmt.Sprintf("%v,%v\n", x, x*x)
	}
	report := succeed(t, parabola, "fit", "-", "--json").json(t)
	assert.Equal(t, "dense", report["solver"])
	assert.Contains(t, report["solver_reason"], "dense")
}
