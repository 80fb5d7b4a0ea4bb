package explore

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/tabular"
)

// oddName must stay text on the page.
const oddName = "<b>shop & co"

// shopModel has a date, levels, and two numbers that go together, of which the second matters most.
func shopModel(t *testing.T) *tabular.Model {
	text := "day," + oddName + ",staff,area,sales\n"
	for i := range 56 {
		area := float64(i*23%56) / 5.6
		text += fmt.Sprintf("2024-%02d-%02d,%s,%v,%v,%v\n", 1+i/28, 1+i%28, []string{"north", "south<i>"}[i%2], area+float64(i%3)/4, area,
			3*area+float64(2*(i%2))+float64(i%5)/10)
	}
	data, err := frame.Read(t.Context(), strings.NewReader(text), nil)
	require.NoError(t, err)
	model, err := tabular.Fit(t.Context(), data, &tabular.Spec{Kernel: "100*rbf(length=[300, 9, 4])", Noise: "0.1", NoOptimize: true})
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, model.Save(&file))
	model, err = tabular.Load(t.Context(), &file)
	require.NoError(t, err)
	return model
}

func TestAnswersAreThoseOfPredict(t *testing.T) {
	model := shopModel(t)
	r, err := newWhatIf(t.Context(), model).ask(t.Context(), question{Values: []float64{19740, 1, 5.25, 5}, Slices: []int{1}})
	require.NoError(t, err)
	points, err := frame.Read(t.Context(), strings.NewReader("day,"+oddName+",staff,area\n2024-01-18,south<i>,5.25,5\n"), nil)
	require.NoError(t, err)
	want, err := model.Predict(t.Context(), points)
	require.NoError(t, err)
	lower, _ := want.Interval(0, level)
	assert.InDelta(t, want.Mean[0], float64(r.At.Mean[0]), 1e-9)
	assert.InDelta(t, lower, float64(r.At.Lower[0]), 1e-9)
	assert.InDelta(t, want.Mean[0], float64(r.Slices[0].Mean[1]), 1e-9)
	assert.Empty(t, r.Far)
}

func TestFarPointsArePointedOut(t *testing.T) {
	w := newWhatIf(t.Context(), shopModel(t))
	for want, values := range map[string][]float64{"range of the data in day": {19800, 0, 5, 5}, "like these together": {19740, 0, 1, 9}} {
		r, err := w.ask(t.Context(), question{Values: values, Slices: []int{0}})
		require.NoError(t, err)
		assert.Contains(t, r.Far, want)
	}
	_, err := w.ask(t.Context(), question{Values: []float64{19740, 2, 5, 5}, Slices: []int{0}})
	assert.ErrorContains(t, err, "no such level")
}

func TestEverySavedModelCanBeAsked(t *testing.T) {
	paths, err := filepath.Glob("../../../../testdata/models/format*/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		if filepath.Base(path) == "predictions.json" {
			continue
		}
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		model, err := tabular.Load(t.Context(), strings.NewReader(string(text)))
		require.NoError(t, err, path)
		w := newWhatIf(t.Context(), model)
		q := question{Output: len(w.Outputs) - 1}
		for j, in := range w.Inputs {
			q.Values, q.Slices = append(q.Values, in.Start), append(q.Slices, j)
		}
		r, err := w.ask(t.Context(), q)
		require.NoError(t, err, path)
		assert.Len(t, r.Slices[0].Mean, len(r.Slices[0].X), path)
		_, err = json.Marshal([]any{w, r})
		assert.NoError(t, err, path)
	}
}

func TestASliceSkipsNoDay(t *testing.T) {
	days := floats.Span(make([]float64, 2000), 0, 1999)
	grid := newInput(gp.Column{Kind: gp.DateColumn}, 0, nil, days).grid(50, 700)
	assert.Contains(t, grid, 700.0)
	assert.Equal(t, days[int(grid[0]):][:windowSteps+1], grid)
}
