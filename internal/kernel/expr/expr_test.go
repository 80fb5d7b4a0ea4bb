package expr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTextIsNormalised(t *testing.T) {
	for text, want := range map[string]string{
		"A+(b+c)":              "a + b + c",
		"2*(a+b)*(c*d)":        "2*(a + b)*c*d",
		"f( x = [1,-2.50] )":   "f(x=[1, -2.5])",
		"f()+1e-7+.5+1e+300":   "f + 1e-07 + 0.5 + 1e+300",
		"g(1, inf, k=h(true))": "g(1, inf, k=h(true))",
	} {
		n, err := Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, n.String())
	}
}

func TestErrorsPointAtTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "the expression ends",
		"a - b":                         "found \"-\" (at character 3)\n  a - b\n    ^",
		"f(1 2)":                        `expected "," or ")"`,
		"(a":                            `expected ")"`,
		"1e999":                         "out of range",
		strings.Repeat("(", 100):        "nested more than 64",
		strings.Repeat("a+", MaxLength): "the limit is",
	} {
		_, err := Parse(text)
		assert.ErrorIs(t, err, ErrSyntax)
		assert.ErrorContains(t, err, want)
	}
}
