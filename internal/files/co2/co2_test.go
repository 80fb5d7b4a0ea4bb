package co2

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSeries(t *testing.T) {
	year, ppm := Series()
	assert.Len(t, year, 521)
	assert.True(t, slices.IsSorted(year))
	assert.Equal(t, []float64{1958.2083, 316.1}, []float64{year[0], ppm[0]})
	assert.Greater(t, slices.Min(ppm), 300.0)
}
