package likelihood

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/covary/internal/observation/predictive"
)

// Far from its data, a model's log rate can have an sd of hundreds.
func TestQuantilesOfAHugeCountAreThoseOfItsRate(t *testing.T) {
	for _, l := range []Likelihood{Poisson(), NegativeBinomial(5)} {
		c := count{l.(Counting), predictive.Gaussian{Mean: 200, Variance: 1e4}}
		assert.InDelta(t, 400, math.Log(c.Value(2)), 0.2, l.Name())
		c.logRate.Variance = 1e6
		assert.GreaterOrEqual(t, c.Value(2), 1e300, l.Name())
		assert.Zero(t, c.Value(-2), l.Name())
	}
}
