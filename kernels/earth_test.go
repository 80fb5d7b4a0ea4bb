package kernels_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/kernels"
)

func TestEarthMeasuresChordsInKilometres(t *testing.T) {
	k := kernels.Earth(kernels.Matern12(5000))
	degree := 2 * 6371 * math.Sin(math.Pi/360)
	for name, c := range map[string]struct {
		x, y  []float64
		chord float64
	}{
		"across the date line": {[]float64{179.5, 0}, []float64{-179.5, 0}, degree},
		"both conventions":     {[]float64{350, 40}, []float64{-10, 40}, 0},
		"one pole":             {[]float64{10, 90}, []float64{-123, 90}, 0},
		"over the pole":        {[]float64{0, -89.5}, []float64{180, -89.5}, degree},
		"along a parallel":     {[]float64{7, 60}, []float64{8, 60}, degree / 2},
		"antipodes":            {[]float64{20, 30}, []float64{-160, -30}, 2 * 6371},
	} {
		assert.InDelta(t, math.Exp(-c.chord/5000), k.Eval(c.x, c.y), 1e-15, name)
	}
}

func TestEarthRefusesWhatIsNotAPlaceOrADistance(t *testing.T) {
	k := kernels.Earth(kernels.RBF(100))
	assert.ErrorContains(t, kernels.Check(k, mat.NewDense(1, 2, []float64{37, -95})), "swapped")
	assert.ErrorContains(t, kernels.Check(k, mat.NewDense(1, 2, []float64{181072, 333611})), "metres")
	assert.ErrorContains(t, kernels.Check(k, mat.NewDense(1, 3, nil)), "two columns")
	require.ErrorIs(t, kernels.Check(kernels.Earth(nil), nil), kernels.ErrModel)
	for text, want := range map[string]string{
		"earth": "needs a kernel", "earth(rbf([1, 2]))": "there is one", "earth(rbf*cosine)": "cosine is not one", "earth(earth(rbf))": "earth is not one",
	} {
		_, err := kernels.Parse(text)
		assert.ErrorContains(t, err, want)
	}
}
