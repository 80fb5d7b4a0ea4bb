package gpplot

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func TestEachKindOfTargetGetsItsPicture(t *testing.T) {
	label := func(y float64) float64 { return float64(int(y/10 + 1)) }
	class := func(y float64) float64 { return math.Round(math.Tanh(y) + 1) }
	count := func(y float64) float64 { return math.Round(2 * math.Exp(y)) }
	plain := func(y float64) float64 { return y }
	for _, c := range []struct {
		model    gp.Model
		target   func(float64) float64
		exposure bool
		want     [3]string // with one, two and three inputs
	}{
		{gp.Model{Likelihood: gp.Bernoulli()}, label, false, [3]string{"probability of y = b", "probability of y = b", "predicted probability of y = b"}},
		{gp.Model{Likelihood: gp.Classes(3)}, class, false, [3]string{"c", "the likeliest class", "predicted probability of a class"}},
		{gp.Model{Likelihood: gp.Poisson()}, count, false, [3]string{"95% of observations", "median rate", "predicted y"}},
		{gp.Model{Likelihood: gp.Poisson()}, count, true, [3]string{"y per unit of exposure", "median rate", "predicted y per unit of exposure"}},
		{gp.Model{Noise: gp.VaryingNoise(0.1)}, plain, false, [3]string{"standard deviation of the noise", "standard deviation of the noise", "predicted y"}},
	} {
		for columns, want := range c.want {
			d := waves(31, columns+1)
			for i, y := range d.Y {
				if d.Y[i] = c.target(y); c.exposure {
					d.Exposure = append(d.Exposure, float64(1+i%3))
				}
			}
			d.Labels.Classes, c.model.Kernel = []string{"a", "b", "c"}, kernels.RBF(150)
			p, err := c.model.Condition(t.Context(), d)
			require.NoError(t, err)
			picture, err := Prediction(t.Context(), p, nil)
			require.NoError(t, err)
			assert.Contains(t, words(t, picture), want)
		}
	}
}

func TestEachLevelGetsItsCurve(t *testing.T) {
	d := gp.Data{X: mat.NewDense(4, 2, []float64{0, 1, 0, 2, 1, 1.5, 1, 3}), Y: []float64{1, 2, 3, 4}}
	d.Labels = gp.Labels{Inputs: []gp.Column{{Name: "shop", Kind: gp.CategoryColumn}, {Name: "day"}}, Levels: [][]string{{"north", "south"}, nil}}
	p := posterior(t, "select([0], category(2, 1))*select([1], rbf) + select([0], category(2, 1))", d)
	picture, err := Prediction(t.Context(), p, nil)
	require.NoError(t, err)
	assert.Subset(t, words(t, picture), []string{"y by shop", "north", "south", "day"})
	_, err = Components(t.Context(), p, nil)
	assert.NoError(t, err)
}
