package figures

import (
	"bytes"
	"context"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

func drawn(t *testing.T, s Settings, name, format string) string {
	l, err := New(t.Context(), s)
	require.NoError(t, err)
	chosen, err := Select([]string{name})
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, l.Draw(t.Context(), &out, chosen[0], format), name)
	return out.String()
}

func TestEveryFigureIsTitledAndLabelled(t *testing.T) {
	l, err := New(t.Context(), Settings{})
	require.NoError(t, err)
	require.Len(t, all(), 10)
	for _, f := range all() {
		sheet := f.build(l, t.Context())
		assert.NotEmpty(t, sheet.Title, f.Name)
		for _, row := range sheet.Rows {
			for _, p := range row {
				if p != nil {
					assert.NotContains(t, []string{p.X.Label.Text, p.Y.Label.Text}, "", f.Name)
					assert.True(t, p.X.Min < p.X.Max && p.Y.Min < p.Y.Max, "%s has an empty panel", f.Name)
				}
			}
		}
		require.NoError(t, sheet.Write(io.Discard, "svg"), f.Name)
	}
}

func TestFormats(t *testing.T) {
	picture, err := png.Decode(bytes.NewBufferString(drawn(t, Settings{}, "F6", "png")))
	require.NoError(t, err)
	assert.Greater(t, picture.Bounds().Dx(), 1000)
	assert.True(t, strings.HasPrefix(drawn(t, Settings{}, "F6", "pdf"), "%PDF"))
}

func TestTheSeedDecidesThePicture(t *testing.T) {
	first := drawn(t, Settings{Seed: 4}, "F3", "svg")
	assert.Equal(t, first, drawn(t, Settings{Seed: 4}, "F3", "svg"))
	assert.NotEqual(t, first, drawn(t, Settings{Seed: 5}, "F3", "svg"))
}

func TestTheEvidenceFindsAParabola(t *testing.T) {
	x := span(30, 1990, 2020)
	d := gp.Series(x, apply(x, func(year float64) float64 { return (year - 2000) * (year - 2000) / 100 }))
	svg := drawn(t, Settings{Data: &d, Alpha: 0.01, Beta: 400}, "evidence", "svg")
	assert.Contains(t, svg, "α = 0.01, β = 400")
	assert.Contains(t, svg, "highest, at degree 2")
}

func TestAwkwardData(t *testing.T) {
	dated := gp.Series([]float64{19000, 19001, 19002, 19003, 19900}, []float64{1e9, 1e9 + 1, 1e9 - 2, 1e9, 1e9 + 3})
	dated.Labels.Inputs = []gp.Column{{Name: "day", Kind: gp.DateColumn}}
	for _, d := range []gp.Data{dated, gp.Series([]float64{0, 1, 2, 3}, make([]float64, 4))} {
		for _, name := range []string{"F1", "F3", "F4", "F5", "F6", "F7", "F9", "F10"} {
			assert.NotContains(t, drawn(t, Settings{Data: &d}, name, "svg"), `"NaN`, name)
		}
	}
	assert.Contains(t, drawn(t, Settings{Data: &dated}, "F9", "svg"), "Jan 2023")
}

func TestFailuresAreErrors(t *testing.T) {
	_, err := New(t.Context(), Settings{Data: &gp.Data{X: mat.NewDense(5, 2, nil), Y: make([]float64, 5)}})
	require.ErrorContains(t, err, "one input column, not 2")
	few := gp.Series([]float64{1, 1, 2, 2, 3}, make([]float64, 5))
	_, err = New(t.Context(), Settings{Data: &few})
	require.ErrorContains(t, err, "at least 4 different")

	l, err := New(t.Context(), Settings{})
	require.NoError(t, err)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, f := range all() {
		assert.ErrorIs(t, l.Draw(cancelled, io.Discard, f, "svg"), context.Canceled, f.Name)
	}
}

func TestSelect(t *testing.T) {
	chosen, err := Select([]string{"10", " f2", "Evidence", "F7"})
	require.NoError(t, err)
	var names []string
	for _, f := range chosen {
		names = append(names, f.FileName("svg"))
	}
	assert.Equal(t, []string{"f02-sequential.svg", "f07-evidence.svg", "f10-limits.svg"}, names)
	_, err = Select([]string{"F11"})
	assert.ErrorContains(t, err, "F10 (limits)")
}
