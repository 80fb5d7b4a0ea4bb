package kernels_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/covary/kernels"
)

func TestFormatWritesWhatWasParsed(t *testing.T) {
	cases := map[string]string{
		"rbf + Periodic()":                   "rbf(length=1) + periodic(length=1, period=1)",
		"rq(2, 3)*(linear+0)":                "rq(length=2, alpha=3)*(linear(center=0) + 0)",
		"rbf(fixed([1, 2]))":                 "rbf(length=[fixed(1), fixed(2)])",
		"fixed(bounded(2, 1, inf))*brownian": "fixed(bounded(2, 1, inf))*brownian",
		"select(1, constant(4))":             "select([1], 4)",
	}
	for _, text := range samples {
		cases[text] = text
	}
	for text, want := range cases {
		got, err := kernels.Format(parse(t, text))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestRoundTripIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func() kernels.Kernel { return parse(t, rapid.SampledFrom(samples).Draw(t, "kernel")) }
		k := kernels.Sum(kernels.Product(pick(), kernels.Sum(pick(), pick())), kernels.Scale(2, pick()))
		params := kernels.Params(k)
		values := make([]float64, len(params))
		for i := range values {
			values[i] = rapid.Float64Range(1e-290, 1e290).Draw(t, "value")
		}
		k, err := kernels.WithParams(k, values)
		require.NoError(t, err)
		at := rapid.IntRange(0, len(params)-1).Draw(t, "bounded")
		k, err = kernels.Bound(k, params[at].Name, values[at]/math.Pi, values[at]*math.E)
		require.NoError(t, err)
		k, err = kernels.Fix(k, rapid.SampledFrom(params).Draw(t, "fixed").Name)
		require.NoError(t, err)

		text, err := kernels.Format(k)
		require.NoError(t, err)
		again := parse(t, text)
		assert.Equal(t, kernels.Params(k), kernels.Params(again))
		assert.Equal(t, text, fmt.Sprint(again))
	})
}

func TestParseErrorsHelp(t *testing.T) {
	for text, want := range map[string]string{
		"2*matren32":               "did you mean \"matern32\"? (at character 3)\n  2*matren32\n    ^",
		"rbf(lnegth=2)":            `did you mean "length"?`,
		"rbf + white(0.1)":         "belongs to the model",
		"rbf(1, 2)":                "like [1, 2]",
		"periodic(period=[1, 2])":  "takes one period",
		"matern(nu=fixed(2))":      "plain number",
		"rbf(length=1, length=2)":  "given twice",
		"rbf(bounded(5, 1, 2))":    "above its upper bound 2",
		"rbf(bounded(5))":          "needs a value, a min and a max",
		"select([0.5], rbf)":       "whole number",
		"-1*rbf":                   "constant.variance is -1",
		"basis(polinomial(2))":     `did you mean "polynomial"?`,
		"zzzzzzzz":                 "choose from after, arcsine",
		"category(3, 1, [1, 2])":   "loadings has 2 values; give one, or all 3",
		"category(levels=0)":       "whole number from 1 to 1000",
		"after(bounded(1, 0, 0))":  "write fixed(0)",
		"after(bounded(1, -2, 0))": "above its upper bound 0",
		"[1, 2]":                   "found a list",
		"polynomial(degree=2.5)":   "whole number from 1 to 100",
		"rbf(length=rbf)":          "expected a number",
		"brownian(1)":              "takes no arguments",
		"select([0, 0], matern52)": "named once",
	} {
		_, err := kernels.Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Add("fixed(bounded(2, 1, inf))*basis(gaussian(count=3, min=0, max=1, width=0.5))")
	f.Fuzz(func(t *testing.T, text string) {
		k, err := kernels.Parse(text)
		if err != nil {
			assert.NotEmpty(t, err.Error())
			return
		}
		formatted, err := kernels.Format(k)
		require.NoError(t, err)
		assert.Equal(t, kernels.Params(k), kernels.Params(parse(t, formatted)))
	})
}

func TestConstructorsTakeTheirArgumentsInOrder(t *testing.T) {
	for want, k := range map[string]kernels.Kernel{
		"after(location=-2, width=3)":                                   kernels.After(-2, 3),
		"before(location=-2, width=3)":                                  kernels.Before(-2, 3),
		"category(levels=2, rank=1, loadings=[1, 1], variances=[1, 1])": kernels.Category(2, 1),
		"rq(length=[3, 4], alpha=2)":                                    kernels.RQ(2, 3, 4),
		"matern(nu=2, length=3)":                                        kernels.Matern(2, 3),
		"periodic(length=2, period=3)":                                  kernels.Periodic(2, 3),
		"polynomial(degree=2, offset=3)":                                kernels.Polynomial(2, 3),
		"arcsine(bias=2, weight=3)":                                     kernels.Arcsine(2, 3),
		"2*select([1], cosine(period=3))":                               kernels.Scale(2, kernels.Select([]int{1}, kernels.Cosine(3))),
	} {
		assert.Equal(t, want, fmt.Sprint(k))
	}
}
