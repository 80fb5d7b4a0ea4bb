package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/experiment"
	"example.com/covary/frame"
)

var recipeFlags = []string{"suggest", "-", "--maximize", "yield", "--range", "temp=20:90:int", "--range", "dose=0.01:10:log", "--choices", "solvent=water,oil"}

// recipeRuns is the shell loop of the manual.
func recipeRuns(t *testing.T, count int) string {
	runs := "temp,dose,solvent,cost,yield\n"
	for range count {
		next := parseCSV(t, succeed(t, runs, append(recipeFlags, "--exclude", "cost")...).stdout)
		require.Equal(t, []string{"temp", "dose", "solvent", "mean", "lower", "upper"}, next[0])
		temp, dose := next.numbers(t, "temp")[0], next.numbers(t, "dose")[0]
		off := math.Hypot((temp-70)/40, math.Log10(dose)/2)
		yield := 90*math.Exp(-off*off) - float64(len(next[1][2]))
		runs += fmt.Sprintf("%s,%v,%v\n", strings.Join(next[1][:3], ","), temp*dose, yield)
	}
	return runs
}

func TestSuggestFromAHeaderToTheOptimum(t *testing.T) {
	runs := recipeRuns(t, 20)
	o := succeed(t, runs, append(recipeFlags, "--exclude", "cost")...)
	assert.Regexp(t, `Best run +line \d+: yield 8(6\.9|7).* solvent oil\n`, o.stderr)
	for _, label := range []string{"Best guess", "Next", "Outlook"} {
		assert.Contains(t, o.stderr, "\n"+label)
	}

	data, err := frame.Read(t.Context(), strings.NewReader(runs), nil)
	require.NoError(t, err)
	twin, err := experiment.Suggest(t.Context(), data, &experiment.Spec{
		Maximize: []string{"yield"}, Exclude: []string{"cost"},
		Range:   []experiment.Range{{Name: "temp", Low: 20, High: 90, Int: true}, {Name: "dose", Low: 0.01, High: 10, Log: true}},
		Choices: []experiment.Choices{{Name: "solvent", Levels: []string{"water", "oil"}}},
	})
	require.NoError(t, err)
	assert.Equal(t, []float64{float64(twin.Next[0].Estimates[0].Mean)}, parseCSV(t, o.stdout).numbers(t, "mean"))

	report := succeed(t, runs, append(recipeFlags, "--subject-to", "cost<=20", "--count", "2", "--json")...).json(t)
	assert.Len(t, report["next"], 2)
	assert.LessOrEqual(t, report["best"].([]any)[0].(map[string]any)["results"].(map[string]any)["cost"], 20.0)
}

func TestSuggestDrawsEveryStage(t *testing.T) {
	runs := recipeRuns(t, 9) + "30,1,oil,,failed\n40,1,oil,,\n"
	for _, c := range []struct{ runs, flag, want string }{
		{"temp,dose,solvent,cost,yield\n", "--exclude=cost", "Progress"},
		{runs, "--subject-to=cost<=100", "Along solvent"},
		{runs, "--minimize=cost", "cost (lower is better)"},
	} {
		path := tempPath(t, "runs.svg")
		succeed(t, c.runs, append(recipeFlags, c.flag, "--plot", path)...)
		picture, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Contains(t, string(picture), c.want)
	}
}

func TestSuggestNamesTheFlagAtFault(t *testing.T) {
	for want, flags := range map[string][]string{
		"--minimize or --maximize": {},
		"--range: the range of":    {"--minimize=y", "--range=a=0:1:log"},
		"--subject-to":             {"--minimize=y", "--subject-to=a"},
		"--count":                  {"--minimize=y", "--count=0"},
	} {
		o := gpdemo(t, "a,y\n", append([]string{"suggest", "-"}, flags...)...)
		assert.Equal(t, exitUsage, o.code)
		assert.Contains(t, o.stderr, want)
	}
	assert.Contains(t, gpdemo(t, "a,y\n", "suggest", "-", "--minimize=y").stderr, "--range 'a=LO:HI'")
}
