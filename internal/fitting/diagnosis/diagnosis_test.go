package diagnosis

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/covary/internal/testkit/fittest"
)

func TestLuckGrowsWithEachFreePlaceAndPeriod(t *testing.T) {
	luck := func(kernel string) float64 { return examination{Space: fittest.Space(t, kernel)}.gainFromLuck() }
	assert.InDelta(t, 2, luck("rbf"), 0)
	assert.InDelta(t, 4, luck("after"), 0)
	assert.Greater(t, luck("periodic"), 4.0)
}
