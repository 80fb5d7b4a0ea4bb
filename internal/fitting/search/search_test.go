package search

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/covary/internal/testkit/fittest"
)

func TestASearchTriesOnlyTheFirstNewPlaces(t *testing.T) {
	stats := fittest.Space(t, "rbf").Stats
	shifted := structure{{factors: []factor{{family: after, values: []float64{20, 0.5}}}}}
	assert.Equal(t, []float64{5, 30}, shifted.newPlaces([]float64{21, 5, 30, 12}, 2, stats))
	assert.Equal(t, []float64{5}, shifted.newPlaces([]float64{18, 5}, 2, stats))
}
