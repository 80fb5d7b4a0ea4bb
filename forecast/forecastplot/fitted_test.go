package forecastplot

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/covary/forecast"
)

func TestOnlyFarOutliersAreLeftOutOfAPart(t *testing.T) {
	times := []float64{1, 2, 3, 4}
	v := view{Result: &forecast.Result{Findings: &forecast.Findings{Past: forecast.Series{Times: times, Values: []float64{300, 310, 9000, 305}}, Outliers: []float64{3}}}}
	keptTimes, remainder := v.fitted(times, []float64{-0.1, 0.2, 8700, 0})
	assert.Equal(t, []float64{1, 2, 4}, keptTimes)
	assert.Equal(t, []float64{-0.1, 0.2, 0}, remainder)
}
