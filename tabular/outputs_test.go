package tabular_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/optimize"
	"example.com/covary/tabular"
)

func logNormal(x float64, rng *rand.Rand) float64 { return math.Exp(6*x + 0.3*rng.NormFloat64()) }

// outputOf returns the predictions of one output at some rows, with the share of those that their intervals cover.
func outputOf(t *testing.T, m *tabular.Model, name string, rows *frame.Frame) (at *tabular.Predictions, coverage float64) {
	at = must(must(m.Output(name)).Predict(t.Context(), rows))
	y := must(rows.Column(name)).Values()
	for i := range y {
		y[i] = at.Nearest(i, y[i])
	}
	_, coverage = judge(at, y, func(int) bool { return true })
	return at, coverage
}

func TestEachOutputGetsItsOwnScaleAndBounds(t *testing.T) {
	row := func(_ int, rng *rand.Rand) []any {
		x := rng.Float64()
		share, wind := 1/(1+math.Exp(3-6*x+0.5*rng.NormFloat64())), math.Mod(300+120*x+8*rng.NormFloat64(), 360)
		return []any{x, logNormal(x, rng), 10*math.Sin(6*x) + rng.NormFloat64(), share, wind}
	}
	const header = "x,price,temp,share,w"
	m := fit(t, simulate(t, 1, header, 70, row), &tabular.Spec{Y: []string{"price", "temp", "share", "w"}, Angles: []string{"w"}, Starts: 1, Effort: optimize.Quick})
	assert.Equal(t, 70, m.Report.Rows)
	unseen := simulate(t, 2, header, 500, row)
	for name, within := range map[string][2]float64{"price": {0, 2000}, "temp": {-15, 15}, "share": {0, 1}, "w": {-90, 450}} {
		at, coverage := outputOf(t, m, name, unseen)
		assert.InDelta(t, 0.94, coverage, 0.055, name)
		for i := range at.Mean {
			lower, upper := at.Interval(i, 0.95)
			require.True(t, lower > within[0] && upper < within[1] && (name != "w" || upper-lower < 45), "%s: %v to %v", name, lower, upper)
		}
	}
}

func TestRareCountsAndLabelsAmongOutputsKeepTheirMeans(t *testing.T) {
	data := simulate(t, 1, "x,visits,sold", 150, func(_ int, rng *rand.Rand) []any {
		x := rng.Float64()
		return []any{x, distuv.Poisson{Lambda: math.Exp(3*x - 2.5), Src: rng}.Rand(), math.Floor(rng.Float64() + 0.05 + 0.1*x)}
	})
	m := fit(t, data, &tabular.Spec{Y: []string{"visits", "sold"}})
	for _, name := range []string{"visits", "sold"} {
		at, coverage := outputOf(t, m, name, data)
		assert.InEpsilon(t, stat.Mean(must(data.Column(name)).Values(), nil), stat.Mean(at.Mean, nil), 0.07, name)
		assert.Greater(t, coverage, 0.95, name)
		assert.Zero(t, at.Quantile(0, 0.001), name)
		assert.Empty(t, at.Warnings, name)
	}
	sold, _ := outputOf(t, m, "sold", data)
	assert.InDelta(t, sold.Mean[0], sold.Above(0, 0.5), 1e-12)

	// Most visits are 0 everywhere but at the end, and the curve must still show them rise.
	curve := must(gp.Effects(t.Context(), m.Predictor, 0.95)).Parts[0].Inputs[0].Middle
	assert.Greater(t, curve[len(curve)/2], 1.5*curve[0])
	assert.Positive(t, curve[0])

	updated := must(m.Update(t.Context(), read(t, "x,visits,sold\n0.1,0,0\n"), nil))
	assert.Equal(t, []gp.Censoring{gp.Below, gp.Measured}, updated.Predictor.Data().Censored[300:])
}

func TestTyposInOneOutputLeaveTheOtherAlone(t *testing.T) {
	row := func(i int, rng *rand.Rand) []any {
		x := rng.Float64()
		return []any{x, math.Sin(6*x) + 0.1*rng.NormFloat64() + map[int]float64{3: 40, 50: -60}[i], logNormal(x, rng)}
	}
	m := fit(t, simulate(t, 1, "x,u,price", 100, row), &tabular.Spec{Y: []string{"u", "price"}})
	assert.ElementsMatch(t, []int{5, 52}, m.Report.SetAside)
	_, coverage := outputOf(t, m, "price", simulate(t, 2, "x,u,price", 500, row))
	assert.InDelta(t, 0.945, coverage, 0.04)
}

func TestStackingMakesNoInputDependOnAnother(t *testing.T) {
	m := fit(t, simulate(t, 1, "a,b,u,v", 50, func(_ int, rng *rand.Rand) []any {
		a, b := rng.Float64(), rng.Float64()
		return []any{a, b, 3*a - 1 + 0.1*rng.NormFloat64(), 3*b - 1 + 0.1*rng.NormFloat64()}
	}), &tabular.Spec{Y: []string{"u", "v"}, Starts: 1, Effort: optimize.Quick})
	for _, part := range must(gp.Effects(t.Context(), m.Predictor, 0.95)).Parts {
		assert.Greater(t, part.Inputs[0].Share, 0.98)
		assert.Less(t, part.Inputs[0].Dependence, 0.2)
	}
}

func TestADirectionAmongOutputsIsRefused(t *testing.T) {
	data := simulate(t, 1, "x,u,w", 40, func(i int, rng *rand.Rand) []any { return []any{rng.Float64(), rng.NormFloat64(), 9 * i} })
	_, err := tabular.Fit(t.Context(), data, &tabular.Spec{Y: []string{"u", "w"}, Angles: []string{"w"}})
	require.ErrorContains(t, err, `"w" goes all round the circle`)
}

func TestAFileWithAScaleForEachOutputStillOpensWhole(t *testing.T) {
	folder := filepath.Join("..", "testdata", "models", "format3", "outputs")
	file := must(os.ReadFile(filepath.Join(folder, "scales.json")))
	m := must(tabular.Load(t.Context(), bytes.NewReader(file)))
	table, _, err := must(m.Predict(t.Context(), read(t, "x\n0.1\n0.8\n"))).Table(t.Context(), nil)
	require.NoError(t, err)
	recorded := must(frame.ReadFile(t.Context(), filepath.Join(folder, "predictions.csv"), nil))
	for _, name := range []string{"mean", "lower", "upper"} {
		reference.Match(t, name, must(recorded.Column(name)).Values(), must(table.Column(name)).Values(), 1e-6)
	}
	var again strings.Builder
	require.NoError(t, m.Save(&again))
	_, content, _ := strings.Cut(string(file), `"content"`)
	assert.True(t, strings.Contains(again.String(), content), "it is saved again with nothing lost")
	assert.True(t, slices.ContainsFunc(m.Report.Outputs, func(o tabular.Output) bool { return o.Transform == "log" }))
}
