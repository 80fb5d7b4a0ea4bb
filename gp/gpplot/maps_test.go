package gpplot

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

func sceneOf(t *testing.T, p gp.Predictor) *scene {
	s, err := newScene(p, nil)
	require.NoError(t, err)
	return s
}

func named(d gp.Data, names ...string) gp.Data {
	for _, name := range names {
		d.Labels.Inputs = append(d.Labels.Inputs, gp.Column{Name: name})
	}
	return d
}

func TestALogMapShowsNoHotspotBeyondTheData(t *testing.T) {
	d := gp.Data{X: mat.NewDense(4, 2, []float64{0, 0, 1, 0, 0, 1, 1, 1}), Y: []float64{100, 400, 300, 1800}}
	m := gp.Model{Kernel: kernels.Scale(4, kernels.Matern52(2)), Noise: gp.NoiseVariance(0.01), Trend: gp.ConstantTrend(), Transform: gp.LogTransform}
	p, err := m.Condition(t.Context(), d)
	require.NoError(t, err)
	at, err := p.Predict(t.Context(), mat.NewDense(3, 2, []float64{1, 1, 2, 2, 30, 30}))
	require.NoError(t, err)
	require.Greater(t, at.Mean[2], 10_000.0, "the mean far away is what misleads")
	center, _, strength := sceneOf(t, p).layers(at)
	assert.Less(t, center.values[2], 1000.0)
	assert.True(t, center.scale.Log)
	assert.InDelta(t, 1800, center.scale.High, 1e-3)
	assert.InDeltaSlice(t, []float64{1, faintest, faintest}, strength, 1e-12)
}

func TestPlacesKeepTheirProportions(t *testing.T) {
	d := gp.Data{X: mat.NewDense(2, 2, []float64{59, 170, 61, -170}), Y: []float64{0, 1}}
	view := sceneOf(t, posterior(t, "select([1, 0], earth(rbf(500)))", d)).project(0, 1, 100)
	assert.Equal(t, 1, view.across, "the longitude")
	assert.InDelta(t, 20*math.Cos(math.Pi/3)/2, view.aspect, 1e-9, "20° across the date line, by 2°, at 60° north")

	view = sceneOf(t, posterior(t, "rbf", named(d, "Latitude", "lon"))).project(0, 1, 100)
	assert.Equal(t, 1, view.across)

	d.X = mat.NewDense(2, 2, []float64{0, 0, 10, 50})
	view = sceneOf(t, posterior(t, "rbf", named(d, "northing", "easting"))).project(0, 1, 100)
	assert.Equal(t, 1, view.across)
	assert.Equal(t, 5.0, view.aspect)
	assert.Zero(t, sceneOf(t, posterior(t, "rbf", named(d, "dose", "age"))).project(0, 1, 100).aspect)
}

func TestASummandIsDrawnAlongAnInputThatItDependsOn(t *testing.T) {
	for text, want := range map[string]int{
		"select([0], rbf)*select([1], rbf)":       0,
		"select([2, 1], select([1], rbf))":        1,
		"select([0], 2)*select([2], rbf)":         2,
		"rbf(length=[1e9, 100, 100])":             1,
		"select([0], same)*select([2], matern32)": 2,
	} {
		p := posterior(t, text, waves(20, 3))
		assert.Equal(t, want, sceneOf(t, p).firstInput(tree.New(p.Model().Kernel, 3)), text)
	}
}

func TestNoModelIsAnError(t *testing.T) {
	for _, p := range []gp.Predictor{nil, (*gp.Posterior)(nil), (*gp.Mixture)(nil)} {
		_, err := Prediction(t.Context(), p, nil)
		assert.ErrorIs(t, err, gp.ErrModel)
		_, err = Components(t.Context(), p, nil)
		assert.ErrorIs(t, err, gp.ErrModel)
	}
}
