package inputs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/kernel/inputs"
)

var (
	price  = inputs.Column{Name: "Price"}
	floor  = inputs.Column{Name: "floor area"}
	region = inputs.Column{Name: "région", Category: true, Levels: 4}
	kind   = inputs.Column{Name: "kind", Category: true, Levels: 2}
	output = inputs.Column{Name: "output", Category: true, Output: true, Levels: 3}
)

func TestArrange(t *testing.T) {
	for _, c := range []struct {
		columns    []inputs.Column
		text, want string
	}{
		{nil, "select(1, rbf)", "select(1, rbf)"},
		{[]inputs.Column{price, floor}, `select(['floor area', price], select(PRICE, rbf))`, "select([1, 0], select(1, rbf))"},
		{[]inputs.Column{price, floor}, `select(kernel=rbf, columns=price)`, "select(kernel=rbf, columns=0)"},
		{[]inputs.Column{region, price}, "rbf", "select([1], rbf) + select([1], rbf)*select([0], same)"},
		{[]inputs.Column{price, region, kind}, "2*rbf", "2*select([0], rbf) + 2*select([0], rbf)*select([1, 2], hamming)"},
		{[]inputs.Column{price, kind}, "linear", "select([0], linear) + select([0], linear)*select([1], same) + select([1], same)"},
		{[]inputs.Column{price, kind}, "0", "0"},
		{[]inputs.Column{region, kind}, "rbf", "select([0], same) + select([1], same) + hamming"},
		{[]inputs.Column{price, region}, "rbf*category(rank=2)", "select([0], rbf)*select([1], category(rank=2, levels=4))"},
		{[]inputs.Column{price, region}, "rbf + select(région, same)", "select([0], rbf) + select(1, same)"},
		{[]inputs.Column{price, floor, region}, "select([price, région], rbf)", "select([0, 2], select([0], rbf)*select([1], hamming))"},
		{[]inputs.Column{price, region}, "select(price, rbf)", "select(0, rbf)"},
		{[]inputs.Column{price, output}, "rbf(2)", "select([0], rbf(2))*select([1], category(rank=2, levels=3))"},
		{[]inputs.Column{price, output}, "rbf",
			"select([0], rbf)*select([1], category(rank=1, levels=3)) + select([0], rbf)*select([1], category(rank=1, levels=3))"},
	} {
		got, err := inputs.Arrange(c.text, c.columns)
		require.NoError(t, err, c.text)
		assert.Equal(t, c.want, got)
		again, err := inputs.Arrange(got, c.columns)
		require.NoError(t, err)
		assert.Equal(t, got, again, "a reported kernel can be given again")
	}
}

func TestArrangeNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"select(prise, rbf)":                  `did you mean "Price"?`,
		"select(kind, rbf)":                   "kind is a category",
		"select(kind, select(price, rbf))":    `"price"`,
		"select(price, rbg)":                  `did you mean "rbf"?`,
		`select("floor area, rbf)`:            "expected a name or a number",
		"select([price, kind], 'floor area')": "found text in quotes",
	} {
		_, err := inputs.Arrange(text, []inputs.Column{price, floor, kind})
		assert.ErrorContains(t, err, want, text)
	}
}

func TestWithNamesReadsBack(t *testing.T) {
	columns := []inputs.Column{price, floor, {Name: `5" disk`}, {Name: "inf"}, {Name: "twice"}, {Name: "twice"}}
	const text = "select([2, 1, 3], select([1], rbf))*select([0, 4], rbf)"
	named := inputs.WithNames(text, columns)
	assert.Equal(t, `select(["5"" disk", "floor area", "inf"], select(["floor area"], rbf))*select([Price, 4], rbf)`, named)
	again, err := inputs.Arrange(named, columns)
	require.NoError(t, err)
	assert.Equal(t, text, again)
}
