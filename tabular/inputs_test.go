package tabular_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/optimize"
	"example.com/covary/tabular"
)

func TestLetterCaseCountsOnlyWhereTheTargetShowsIt(t *testing.T) {
	m := fit(t, simulate(t, 30, "genotype,fed,y", 60, func(i int, rng *rand.Rand) []any {
		return []any{[]string{"AA", "Aa", "aa"}[i%3], []string{"yes", "Yes", "no", "NO"}[rng.IntN(4)], float64(3*(i%3)) + 0.1*rng.NormFloat64()}
	}), &tabular.Spec{Effort: optimize.Quick})
	levels := m.Predictor.Data().Labels.Levels
	assert.Equal(t, []string{"AA", "Aa", "aa"}, levels[0])
	assert.Len(t, levels[1], 2)
	rows := read(t, "genotype,fed,y\naa,YES,6\nAa,no,3\n")
	m = must(m.Update(t.Context(), rows, nil))
	assert.InDeltaSlice(t, []float64{6, 3}, must(m.Predict(t.Context(), rows)).Mean, 0.2)
}

func TestAPointFarOutsideAnInputsRangeIsNamed(t *testing.T) {
	m := fit(t, simulate(t, 31, "a,b,y", 40, func(_ int, rng *rand.Rand) []any {
		a := rng.Float64()
		return []any{a, rng.Float64(), a + 0.01*rng.NormFloat64()}
	}), &tabular.Spec{Kernel: "linear"})
	assert.Empty(t, must(m.Predict(t.Context(), read(t, "a,b\n1.05,0.5\n"))).Warnings)
	far := must(m.Predict(t.Context(), read(t, "a,b\n0.5,0.5\n3,0.5\n"))).Warnings
	assert.Regexp(t, `in 1 of 2 rows, "a" lies well outside .* \(line 3\)`, far[0].Message)
}

func TestATotalSaysWhatTheOutliersWouldAdd(t *testing.T) {
	m := fit(t, simulate(t, 32, "a,y", 100, func(i int, rng *rand.Rand) []any {
		a := rng.Float64()
		return []any{a, 10*a - 2 + rng.NormFloat64() + map[bool]float64{true: 2000}[i%25 == 0]}
	}), nil)
	_, warnings, err := must(m.Predict(t.Context(), read(t, "a\n0.2\n0.7\n"))).Total(t.Context(), nil)
	require.NoError(t, err)
	assert.Regexp(t, `set aside, which move the data's mean from \d\.\d+ to 8\d\.`, warnings[0].Message)
}

func TestAChosenModelWithStepsHasSlopes(t *testing.T) {
	m := fit(t, simulate(t, 33, "a,b,c,y", 250, func(_ int, rng *rand.Rand) []any {
		a, b := 10*rng.Float64(), rng.Float64()
		return []any{a, b, rng.Float64(), 2*a + 9*math.Floor(3*b) + 0.1*rng.NormFloat64()}
	}), &tabular.Spec{Effort: optimize.Quick})
	table, warnings, err := must(m.Predict(t.Context(), read(t, "a,b,c\n3,0.5,0.5\n7,0.2,0.5\n"))).Table(t.Context(), &tabular.Questions{Slope: "a"})
	require.NoError(t, err)
	require.Len(t, warnings, 1)
	assert.Equal(t, tabular.AverageSlope, warnings[0].Kind)
	assert.InDeltaSlice(t, []float64{2, 2}, must(table.Column("slope")).Values(), 0.4)
}

func TestACurveIsFineWhereTheRowsCrowd(t *testing.T) {
	m := fit(t, simulate(t, 34, "dose,b,y", 150, func(_ int, rng *rand.Rand) []any {
		dose := math.Pow(10, 6*rng.Float64())
		return []any{dose, rng.Float64(), math.Log10(dose) + 0.1*rng.NormFloat64()}
	}), nil)
	curve := must(gp.Effects(t.Context(), m.Predictor, 0.95)).Inputs[0]
	near := floats.NearestIdx(curve.At, 100)
	assert.InEpsilon(t, 100, curve.At[near], 0.5)
	assert.InDelta(t, math.Log10(curve.At[near]), curve.Middle[near], 0.2)
}

func TestRepeatsThatFlatterTheScoreAreNamed(t *testing.T) {
	for ownSD, flattered := range map[float64]bool{1: true, 0: false} {
		var a, b, own float64
		m := fit(t, simulate(t, 35, "a,b,y", 160, func(i int, rng *rand.Rand) []any {
			if i%4 == 0 {
				a, b, own = rng.Float64(), rng.Float64(), ownSD*rng.NormFloat64()
			}
			return []any{a, b, a - b + own + 0.05*rng.NormFloat64()}
		}), nil)
		assert.Equal(t, flattered, slices.ContainsFunc(m.Report.Warnings, func(w gp.Warning) bool { return w.Kind == tabular.RepeatedInputs }))
	}
}

func TestLargeWholeNumbersStayAboveZeroAndDegreesNeedNot(t *testing.T) {
	for unit, bounded := range map[float64]bool{100: true, 1: false} {
		m := fit(t, simulate(t, 36, "a,y", 100, func(_ int, rng *rand.Rand) []any {
			a := rng.Float64()
			return []any{a, math.Round(unit * (11 + 60*a + 20*(rng.Float64()-0.5)))}
		}), nil)
		lower, _ := must(m.Predict(t.Context(), read(t, "a\n-0.1\n"))).Interval(0, 0.95)
		assert.Equal(t, bounded, lower >= 0, unit)
	}
}

func TestAPredictionPastALimitIsNamed(t *testing.T) {
	m := fit(t, simulate(t, 37, "a,y", 60, func(_ int, rng *rand.Rand) []any {
		a := rng.Float64()
		if y := 10*a + 0.1*rng.NormFloat64(); y >= 3 {
			return []any{a, y}
		}
		return []any{a, "<3"}
	}), nil)
	assert.Empty(t, must(m.Predict(t.Context(), read(t, "a\n0.5\n"))).Warnings)
	assert.Contains(t, must(m.Predict(t.Context(), read(t, "a\n0.5\n0.1\n"))).Warnings[0].Message, "at 1 of 2 points the prediction is below the limit 3")
}

func TestTwoCodesAreLabels(t *testing.T) {
	for _, codes := range [][2]int{{-1, 1}, {1, 2}} {
		data := simulate(t, 38, "a,y", 80, func(_ int, rng *rand.Rand) []any {
			a := rng.Float64()
			return []any{a, codes[int(max(0, min(2*a+0.3*rng.NormFloat64(), 1)))]}
		})
		at := read(t, "a\n0.02\n0.98\n")
		assert.InDeltaSlice(t, []float64{0, 1}, must(fit(t, data, nil).Predict(t.Context(), at)).Mean, 0.1)
		measured := fit(t, data, &tabular.Spec{Likelihood: "gaussian"})
		assert.InDelta(t, codes[0], must(measured.Predict(t.Context(), at)).Mean[0], 0.25)
	}
}

func TestAPowerLawIsFittedOnLogarithms(t *testing.T) {
	m := fit(t, simulate(t, 39, "body,brain", 45, func(_ int, rng *rand.Rand) []any {
		body := math.Exp(3 * rng.NormFloat64())
		return []any{body, 8 * math.Pow(body, 0.75) * math.Exp(0.7*rng.NormFloat64())}
	}), nil)
	at := must(m.Predict(t.Context(), read(t, "body\n0.01\n1\n81\n")))
	for i, median := range []float64{0.253, 8, 216} {
		assert.InDelta(t, math.Log(median), math.Log(at.Quantile(i, 0.5)), 0.55) // three standard errors of a fitted line, at its ends
	}
}

func TestASurveyOfWordsAloneIsATable(t *testing.T) {
	for _, separator := range []string{",", ";", "\t"} {
		text := "Survey of members\nfarms,budget,party\n" + strings.Repeat("yes,no,left\nno,no,right\nyes,yes,left\nno,,right\n", 5)
		m := fit(t, read(t, strings.ReplaceAll(text, ",", separator)), &tabular.Spec{Y: []string{"party"}})
		assert.Equal(t, []string{"farms", "budget"}, m.Report.Inputs)
	}
}

func TestAGroupWithoutNoiseLeavesTheOthersTheirs(t *testing.T) {
	for name, value := range map[string]func(b float64, rng *rand.Rand) (flat, other float64){
		"ratings":     func(_ float64, rng *rand.Rand) (float64, float64) { return 4, float64(1 + rng.IntN(3)) },
		"flat fee":    func(b float64, rng *rand.Rand) (float64, float64) { return 4, 2 + 3*b + 0.5*rng.NormFloat64() },
		"formula":     func(b float64, rng *rand.Rand) (float64, float64) { return 2 + 3*b, 2 + 3*b + 0.5*rng.NormFloat64() },
		"far formula": func(b float64, rng *rand.Rand) (float64, float64) { return 9 + 3*b, 2 + 3*b + 0.5*rng.NormFloat64() },
	} {
		m := fit(t, simulate(t, 40, "a,b,y", 160, func(i int, rng *rand.Rand) []any {
			b := rng.Float64()
			flat, other := value(b, rng)
			return map[bool][]any{true: {1, b, flat}, false: {0, b, other}}[i%3 == 0]
		}), nil)
		assert.Greater(t, m.Report.LeaveOneOut.Coverage, 0.9, name)
	}
}

func TestACodeWithALetterAdvisesACategory(t *testing.T) {
	data := simulate(t, 41, "subject,age,y", 90, func(i int, rng *rand.Rand) []any {
		return []any{fmt.Sprint(200+i/3, map[bool]string{true: "a"}[i/3 == 7]), i % 3, rng.Float64()}
	})
	_, err := tabular.Fit(t.Context(), data, nil)
	require.ErrorContains(t, err, `Categorical: "subject"`)
	fit(t, data, &tabular.Spec{Categorical: []string{"subject"}})
}
