package gp_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func TestCodes(t *testing.T) {
	codes, levels := gp.Codes([]string{" Very  good", "10", "fair", "VERY GOOD", "9.0", "9", "1.10", "1.1", " "})
	assert.Equal(t, []string{"1.1", "1.10", "9.0", "10", "fair", "Very  good"}, levels)
	assert.Equal(t, []float64{5, 3, 4, 5, 2, 2, 1, 0}, codes[:8])
	assert.True(t, math.IsNaN(codes[8]))

	codes, levels = gp.Codes([]string{"b", "Z", "a"}, "z", "y")
	assert.Equal(t, []string{"z", "y", "a", "b"}, levels)
	assert.Equal(t, []float64{3, 0, 2}, codes)
}

func byLevel(y []float64, names ...string) gp.Data {
	codes, levels := gp.Codes(names)
	d := gp.Series(codes, y)
	d.Labels = gp.Labels{Inputs: []gp.Column{{Name: "shop", Kind: gp.CategoryColumn}}, Levels: [][]string{levels}}
	return d
}

func TestUpdateMatchesLevelsByNameAndSavesThem(t *testing.T) {
	ctx := t.Context()
	m := gp.Model{Kernel: kernels.Same(), Noise: gp.NoiseVariance(1)}
	p, err := m.Condition(ctx, byLevel([]float64{2, 4, 4}, "north", "south", "south"))
	require.NoError(t, err)
	p, err = p.Update(ctx, byLevel([]float64{7, -6}, "North", "east"))
	require.NoError(t, err)

	var file bytes.Buffer
	require.NoError(t, gp.Save(&file, p))
	loaded, err := gp.Load(ctx, &file, nil)
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"north", "south", "east"}}, loaded.Data().Labels.Levels)
	mean, err := loaded.Mean(ctx, gp.Points(0, 1, 2, 3))
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{9.0 / 3, 8.0 / 3, -6.0 / 2, 0}, mean, 1e-12) // a level's sum over its count plus 1
}

func TestStack(t *testing.T) {
	d, err := gp.Stack(gp.Data{X: gp.Points(5, 6)}, []string{"b", "a"}, []float64{1, 2}, []float64{math.NaN(), 3})
	require.NoError(t, err)
	assert.Equal(t, mat.NewDense(3, 2, []float64{5, 0, 6, 0, 6, 1}), d.X)
	assert.Equal(t, []float64{1, 2, 3}, d.Y)
	assert.Equal(t, [][]string{nil, {"b", "a"}}, d.Labels.Levels)

	p, err := gp.Model{Kernel: kernels.Same()}.Condition(t.Context(), d)
	require.NoError(t, err)
	more, err := gp.Stack(gp.Data{X: gp.Points(7)}, []string{"c"}, []float64{1})
	require.NoError(t, err)
	_, err = p.Update(t.Context(), more)
	assert.ErrorContains(t, err, `no output "c"`)
	_, err = gp.Stack(gp.Data{X: gp.Points(7)}, []string{"c"}, []float64{1, 2})
	assert.ErrorIs(t, err, gp.ErrData)
}
