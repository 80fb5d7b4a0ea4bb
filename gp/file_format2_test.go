package gp_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/optimize"
)

// format2Kinds returns a predictor for each thing that format 2 added, under
// the name of its file in testdata/models/format2.
func format2Kinds(t *testing.T) map[string]gp.Predictor {
	x := []float64{0, 0.4, 0.9, 1.5, 2, 2.2, 2.9, 3}
	d := gp.Series(x, []float64{3.1, 3.7, 3.9, 3.2, 2.3, 2.1, 2.5, 2.8})
	labels, classes := gp.Series(x, []float64{0, 0, 1, 0, 1, 1, 1, 1}), gp.Series(x, []float64{0, 0, 1, 1, 1, 2, 1, 2})
	labels.Labels.Classes, classes.Labels.Classes = []string{"no", "yes"}, []string{"low", "mid", "high"}
	counts := gp.Series(x, []float64{3, 0, 7, 2, 11, 4, 9, 20})
	counts.Exposure = []float64{1, 0.5, 2, 1, 3, 1, 1.5, 2}
	local := d
	local.Labels = gp.Labels{Inputs: []gp.Column{{Name: "time", Kind: gp.DateColumn}}, Notes: map[string]string{"clock:time": "Europe/Oslo"}}
	table := gp.Data{X: mat.NewDense(8, 2, nil), Y: d.Y}
	table.X.(*mat.Dense).SetCol(0, x)
	table.X.(*mat.Dense).SetCol(1, []float64{0, 1, 0, 1, 1, 0, 0, 1})
	sites := table
	table.Labels = gp.Labels{Inputs: []gp.Column{{Name: "x"}, {Name: "soil", Kind: gp.CategoryColumn}}, Levels: [][]string{nil, {"clay", "sand"}}}
	outputs := must(gp.Stack(gp.Data{X: d.X}, []string{"a", "b"}, d.Y, counts.Y))

	smooth, noise := parse(t, "0.7*matern52(0.8)"), gp.NoiseVariance(0.05)
	under := func(l gp.Likelihood) gp.Model { return gp.Model{Kernel: smooth, Likelihood: l} }
	noisy := func(kernel string) gp.Model { return gp.Model{Kernel: parse(t, kernel), Noise: noise} }
	perOutput := must(optimize.Complete("matern52", outputs))
	inducing := condition(t, gp.Model{Kernel: smooth, Noise: gp.NoiseVariance(5), Solver: gp.Inducing{Count: 4}}, d)
	return map[string]gp.Predictor{
		"bernoulli": condition(t, under(gp.Bernoulli()), labels),
		"classes":   condition(t, under(gp.Classes(3)), classes),
		"poisson":   condition(t, under(gp.Poisson()), counts),
		"negbin":    condition(t, under(gp.NegativeBinomial(4)), counts),
		"student":   condition(t, gp.Model{Kernel: smooth, Noise: noise, Likelihood: gp.StudentT(4)}, d),
		"varying":   condition(t, gp.Model{Kernel: smooth, Noise: gp.VaryingNoise(0.05)}, d),
		"neighbors": condition(t, gp.Model{Kernel: smooth, Noise: noise, Solver: gp.Neighbors{Count: 3}}, d),
		"updated":   must(inducing.Update(t.Context(), gp.Series([]float64{1.2}, []float64{3.5}))),
		"change":    condition(t, noisy("rbf*before(1.7, 0.1) + 2*after(1.7, 0.1)"), d),
		"clock":     condition(t, noisy("matern32"), local),
		"earth":     condition(t, noisy("earth(matern32(200))"), sites),
		"levels":    condition(t, noisy("select(0, rbf) + 0.3*select(1, same)"), table),
		"outputs":   condition(t, perOutput, outputs),
	}
}

// The files and their predictions were written when format 2 was. Never write them again.
func TestFormat2StillOpensWhole(t *testing.T) {
	folder := filepath.Join("..", "testdata", "models", "format2")
	var recorded map[string]struct{ Mean, LatentVar, ObservedVar []float64 }
	require.NoError(t, json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "predictions.json"))), &recorded))
	kinds := format2Kinds(t)
	require.ElementsMatch(t, slices.Collect(maps.Keys(kinds)), slices.Collect(maps.Keys(recorded)))
	for name, want := range recorded {
		file := must(os.ReadFile(filepath.Join(folder, name+".json")))
		assert.Contains(t, string(file), `"version": 2`, name)
		loaded := must(gp.Load(t.Context(), bytes.NewReader(file), nil))
		got := must(loaded.Predict(t.Context(), loaded.Data().X))
		// A loop over sites stops at a tolerance, so the last digits may differ from machine to machine.
		reference.Match(t, name+" mean", want.Mean, got.Mean, 1e-6)
		reference.Match(t, name+" latent variance", want.LatentVar, got.LatentVar, 1e-6)
		reference.Match(t, name+" observed variance", want.ObservedVar, got.ObservedVar, 1e-6)
		assert.Equal(t, kinds[name].Data(), loaded.Data(), name)
		_, content, _ := strings.Cut(string(file), `"content"`)
		assert.Contains(t, saved(t, loaded), content, "%s is saved again with nothing lost", name)
	}
}
