package tabular_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/frame"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/tabular"
)

// The files and their predictions at points.csv were written when format 3 was. Never write them again.
func TestFormat3StillOpensWhole(t *testing.T) {
	folder := filepath.Join("..", "testdata", "models", "format3")
	var recorded map[string]struct{ Mean, Lower, Upper []float64 }
	require.NoError(t, json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "predictions.json"))), &recorded))
	require.Len(t, recorded, len(must(filepath.Glob(filepath.Join(folder, "*.json"))))-1)
	points := must(frame.ReadFile(t.Context(), filepath.Join(folder, "points.csv"), nil))
	for name, want := range recorded {
		file := must(os.ReadFile(filepath.Join(folder, name+".json")))
		assert.Contains(t, string(file), `"version": 3`, name)
		m := must(tabular.Load(t.Context(), bytes.NewReader(file)))
		table, _, err := must(m.Predict(t.Context(), points)).Table(t.Context(), nil)
		require.NoError(t, err)
		// A loop over sites stops at a tolerance, so the last digits may differ from machine to machine.
		for column, values := range map[string][]float64{"mean": want.Mean, "lower": want.Lower, "upper": want.Upper} {
			reference.Match(t, name+" "+column, values, must(table.Column(column)).Values(), 1e-6)
		}
		var again strings.Builder
		require.NoError(t, m.Save(&again))
		_, content, _ := strings.Cut(string(file), `"content"`)
		assert.True(t, strings.Contains(again.String(), content), "%s is saved again with nothing lost", name)
	}
}

// Format 1 was written by a gpdemo that kept the schema in private notes.
func TestAModelOfTheFirstGpdemoPredictsByName(t *testing.T) {
	m := must(tabular.Load(t.Context(), bytes.NewReader(must(os.ReadFile(filepath.Join("..", "testdata", "models", "format1", "gpdemo.json"))))))
	at := must(m.Predict(t.Context(), must(m.Grid("3"))))
	assert.Equal(t, must(m.Predictor.Mean(t.Context(), at.X)), at.Mean)
	assert.Empty(t, m.Predictor.Data().Labels.Notes)
}
