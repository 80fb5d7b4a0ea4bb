package main

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func objects(list any) (all []map[string]any) {
	for _, item := range list.([]any) {
		all = append(all, item.(map[string]any))
	}
	return all
}

func TestCompareBasesWithNothingToFit(t *testing.T) {
	// With one row at x = 2, degree d has the variance (1 + 4 + … + 4^d)/α + 1/β.
	args := []string{"compare", "-", "--basis", "polynomial(degree=0..2)", "--alpha", "0.5", "--beta", "4", "--json"}
	s := succeed(t, "x,y\n2,3\n", args...).json(t)
	assert.Equal(t, "none", s["trend"])
	models := objects(s["models"])
	require.Len(t, models, 3)
	for place, want := range []struct{ degree, variance float64 }{{1, 10.25}, {2, 42.25}, {0, 2.25}} {
		assert.Equal(t, fmt.Sprintf("polynomial(degree=%v)", want.degree), models[place]["name"])
		assert.InDelta(t, -4.5/want.variance-math.Log(2*math.Pi*want.variance)/2, models[place]["log_evidence"], 1e-12)
		assert.Equal(t, models[place]["log_evidence"], models[place]["log_integrated_evidence"])
	}
	weighted := succeed(t, "x,y\n2,3\n", append(args, "--prior", "100,1,1")...).json(t)
	assert.Equal(t, "polynomial(degree=0)", objects(weighted["models"])[0]["name"])
}

func TestCompareKernels(t *testing.T) {
	model, picture := tempPath(t, "model.json"), tempPath(t, "ranks.svg")
	o := succeed(t, monthly(0, 24), "compare", "-", "--kernel", "0", "--kernel", "select([3], rbf)", "--kernel", "rbf", "-o", model, "--plot", picture)
	assert.Regexp(t, `(?s)rbf +1\.000.*best.*0 +0\.000.*decisive`, o.stdout)
	assert.Contains(t, o.stderr, "select([3], rbf) is left out")
	assert.Contains(t, contentOf(t, picture), "Models of sales")
	assert.InDelta(t, 60, parseCSV(t, succeed(t, "month\n2021-04\n", "predict", model, "-").stdout).numbers(t, "mean")[0], 2)
}

func TestMarginalize(t *testing.T) {
	s := succeed(t, monthly(0, 14), "fit", "-", "--marginalize", "--json").json(t)
	assert.Less(t, s["log_integrated_evidence"], s["log_evidence"])
	for _, p := range objects(s["parameters"]) {
		assert.Less(t, p["lower"], p["median"])
		assert.Less(t, p["median"], p["upper"])
	}
}

func TestSearchFindsTheYear(t *testing.T) {
	o := succeed(t, monthly(0, 40), "fit", "-", "--kernel", "auto", "--transform", "none")
	assert.Regexp(t, `Part \d +repeats every 36\d`, o.stdout)
}

func TestAnInterruptedSearchReportsItsBest(t *testing.T) {
	var on onInterrupt
	ctx := context.WithValue(t.Context(), onInterruptKey{}, &on)
	go func() {
		for ctx.Err() == nil {
			if stop := on.absorber.Swap(nil); stop != nil {
				(*stop)()
				return
			}
			runtime.Gosched()
		}
	}()
	var stdout, stderr strings.Builder
	require.Equal(t, exitOK, run(ctx, []string{"fit", "-", "--kernel", "auto", "--json"}, strings.NewReader(monthly(0, 300)), &stdout, &stderr))
	assert.Equal(t, true, outcome{stdout: stdout.String()}.json(t)["interrupted"])
}

func TestSolversAgree(t *testing.T) {
	evidence := func(solver string, flags ...string) any {
		args := []string{"fit", "-", "--json", "--no-optimize", "--kernel", "50*matern32(90)", "--noise", "1"}
		s := succeed(t, monthly(0, 30), append(args, flags...)...).json(t)
		assert.Equal(t, solver, s["solver"])
		assert.Equal(t, solver == "inducing", s["lower_bound"])
		return s["log_evidence"]
	}
	exact := evidence("dense", "--solver", "dense")
	assert.InDelta(t, exact, evidence("statespace", "--solver", "statespace"), 1e-9)
	assert.Less(t, evidence("inducing", "--inducing", "10"), exact)
}

func TestTheLogScaleIsSuggested(t *testing.T) {
	data := "x,y\n"
	for i := range 40 {
		data += fmt.Sprintf("%d.5,%g\n", i, math.Exp(3*math.Sin(float64(i)/4)+0.2*math.Sin(float64(i*i))))
	}
	assert.Contains(t, succeed(t, data, "fit", "-", "--kernel", "matern52").stdout, "try --transform log")
	assert.NotContains(t, succeed(t, data, "fit", "-", "--kernel", "matern52", "--transform", "none").stdout, "try --transform log")
}
