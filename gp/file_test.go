package gp_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// savedKinds returns a predictor of each kind that a file can hold, under the
// name of its file in testdata/models. Between them they use every field.
func savedKinds(t testing.TB) map[string]gp.Predictor {
	d := gp.Series([]float64{0, 0.4, 0.9, 1.5, 2, 2.2, 2.9, 3}, []float64{3.1, 3.7, 3.9, 3.2, 2.3, 2.1, 2.5, 2.8})
	d.Labels = gp.Labels{
		Inputs: []gp.Column{{Name: "day", Kind: gp.DateColumn}}, Output: gp.Column{Name: "<level> µg"}, Notes: map[string]string{"site": "7"},
	}
	bars, correlated := d, d
	bars.NoiseVar = floats.Span(make([]float64, 8), 0.01, 0.08)
	correlated.NoiseCov = must(kernels.Gram(parse(t, "0.05*matern12"), d.X))
	plain := gp.Model{Kernel: parse(t, "0.7*rbf(bounded(0.8, 0.1, 5))"), Noise: gp.BoundedNoise(0.02, 0.001, 1), Trend: gp.ConstantTrend()}
	logs := gp.Model{Kernel: parse(t, "0.1*matern52"), Noise: gp.FixedNoise(0.003), Trend: gp.ConstantTrend(), Transform: gp.LogTransform}
	return map[string]gp.Predictor{
		"dense": condition(t, plain, d),
		"dense-options": condition(t, gp.Model{
			Kernel: parse(t, "select(0, rq(1, fixed(2))) + 0.1*basis(gaussian(3, 0, 3, 1))"), Mean: gp.LinearMean(3, 0.1),
			Trend: basis.Fourier(1, 3), Solver: gp.Dense{NoJitter: true},
		}, correlated),
		"prior":      condition(t, gp.Model{Kernel: parse(t, "2*matern32"), Mean: gp.LinearMean(1)}, gp.Data{}),
		"statespace": condition(t, gp.Model{Kernel: parse(t, "matern32 + 0.5*periodic(1, 3)"), Trend: gp.LinearTrend(), Solver: gp.StateSpace{}}, bars),
		"inducing":   condition(t, gp.Model{Kernel: plain.Kernel, Noise: gp.NoiseVariance(0.05), Solver: gp.Inducing{Count: 4}}, d),
		"log":        condition(t, logs, d),
		"mixture":    must(gp.NewMixture(gp.Member{Posterior: condition(t, plain, d), Weight: 1}, gp.Member{Posterior: condition(t, logs, d), Weight: 2})),
	}
}

func saved(t testing.TB, p gp.Predictor) string {
	var file strings.Builder
	require.NoError(t, gp.Save(&file, p))
	return file.String()
}

func TestLoadedModelsPredictTheSameBits(t *testing.T) {
	for name, p := range savedKinds(t) {
		loaded := must(gp.Load(t.Context(), strings.NewReader(saved(t, p)), nil))
		samePredictions(t, p, loaded, gp.Points(-1, 1.2, 4), 0)
		assert.IsType(t, p, loaded, name)
		assert.Equal(t, saved(t, p), saved(t, loaded), name)
	}
}

// The files and their predictions were written when format 1 was. Never write them again.
func TestFormat1StillOpensWhole(t *testing.T) {
	folder := filepath.Join("..", "testdata", "models", "format1")
	var recorded map[string]struct{ Mean, LatentVar, ObservedVar []float64 }
	require.NoError(t, json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "predictions.json"))), &recorded))
	kinds := savedKinds(t)
	require.Len(t, recorded, 7)
	for name, want := range recorded {
		loaded := must(gp.Load(t.Context(), bytes.NewReader(must(os.ReadFile(filepath.Join(folder, name+".json")))), nil))
		got := must(loaded.Predict(t.Context(), gp.Points(-1, 1.2, 4)))
		reference.Match(t, name+" mean", want.Mean, got.Mean, 1e-10)
		reference.Match(t, name+" latent variance", want.LatentVar, got.LatentVar, 1e-10)
		reference.Match(t, name+" observed variance", want.ObservedVar, got.ObservedVar, 1e-10)
		assert.Equal(t, kinds[name].Data().Labels, loaded.Data().Labels)
		assert.Equal(t, kinds[name].Data().Y, loaded.Data().Y)
		for i, member := range kinds[name].Members() {
			assert.Equal(t, member.Posterior.Model(), loaded.Members()[i].Posterior.Model(), name)
		}
	}
}

func TestDamagedFilesAreRefusedWithTheReason(t *testing.T) {
	file := saved(t, savedKinds(t)["dense"])
	for want, text := range map[string]string{
		"empty":              " \n",
		"truncated":          file[:len(file)/2],
		"damaged at byte":    strings.Replace(file, `"y":[`, `"y":[[}`, 1),
		"checksum":           strings.Replace(file, "3.7", "3.8", 1),
		"format version 4":   strings.Replace(file, `"version": 3`, `"version": 4`, 1),
		"not a Covary model": "x,y\n1,2\n",
		"add up to 1":        sealed(`{"members":[]}`),
		"unknown field":      sealed(`{"rows":1}`),
		"differ in length":   sealed(`{"x":[[1],[1,2]]}`),
	} {
		_, err := gp.Load(t.Context(), strings.NewReader(text), nil)
		assert.ErrorIs(t, err, gp.ErrFile, want)
		assert.ErrorContains(t, err, want)
	}
	_, err := gp.Load(t.Context(), strings.NewReader(file), &gp.LoadSettings{MaxMemory: 100})
	assert.ErrorIs(t, err, gp.ErrTooLarge)

	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, []byte(file), "", "\t"))
	_, err = gp.Load(t.Context(), strings.NewReader(strings.ReplaceAll(indented.String(), "\n", "\r\n")), nil)
	assert.NoError(t, err, "white space is no edit")
}

func TestClosuresCannotBeSaved(t *testing.T) {
	one := func([]float64) float64 { return 1 }
	for _, m := range []gp.Model{
		{Kernel: kernels.Func(func(x, y []float64) float64 { return 1 + x[0]*y[0] })},
		{Kernel: kernels.RBF(), Noise: gp.NoiseFunc(one)},
		{Kernel: kernels.RBF(), Mean: gp.MeanFunc(one)},
		{Kernel: kernels.RBF(), Trend: basis.Func(1, func(dst, _ []float64) { dst[0] = 1 })},
	} {
		var file bytes.Buffer
		assert.ErrorIs(t, gp.Save(&file, condition(t, m, waves(2, 1, 1))), gp.ErrUnsupported)
		assert.Zero(t, file.Len())
	}
}

// sealed gives content a valid envelope, so that tests reach what lies behind the checksum.
func sealed(content string) string {
	return fmt.Sprintf(`{"format":"covary-model","version":1,"sha256":"%x","content":%s}`, sha256.Sum256([]byte(content)), content)
}

func FuzzLoad(f *testing.F) {
	for _, p := range savedKinds(f) {
		var file struct{ Content json.RawMessage }
		require.NoError(f, json.Unmarshal([]byte(saved(f, p)), &file))
		f.Add(string(file.Content))
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, text := range []string{content, sealed(content)} {
			p, err := gp.Load(t.Context(), strings.NewReader(text), &gp.LoadSettings{MaxMemory: 1 << 26})
			if err != nil {
				continue
			}
			x := p.Data().X
			if x == nil {
				x = mat.NewDense(1, 1, nil)
			}
			_, _ = p.LeaveOneOut(t.Context())
			if at, err := p.Predict(t.Context(), x); err == nil {
				lower, upper := at.Interval(0, 0.95)
				assert.LessOrEqual(t, lower, upper)
				assert.False(t, floats.HasNaN(at.Mean) || floats.HasNaN(at.ObservedVar))
			}
			// Whatever loads must save, and then load as the same model.
			file := saved(t, p)
			assert.Equal(t, file, saved(t, must(gp.Load(t.Context(), strings.NewReader(file), nil))))
		}
	})
}
