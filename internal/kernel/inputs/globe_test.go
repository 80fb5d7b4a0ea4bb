package inputs

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKernelsOfDistanceMoveToTheGlobe(t *testing.T) {
	lon, lat, height := Column{Name: "lon", Longitude: true}, Column{Name: "lat", Latitude: true}, Column{Name: "height"}
	for _, c := range []struct {
		columns    []Column
		text, want string
	}{
		{[]Column{lon, lat}, "2*rbf(300) + linear", "2*earth(rbf(300)) + linear"},
		{[]Column{lat, lon}, "earth(rbf)", "select([1, 0], earth(rbf))"},
		{[]Column{lat, height, lon}, "2*matern32", "2*select([2, 0], earth(matern32))*select([1], matern32)"},
		{[]Column{lon, lat, height}, "select([lon, lat], rq) + select([lat], rbf)", "select([0, 1], earth(rq)) + select([1], rbf)"},
		{[]Column{lon, lat, {Name: "soil", Category: true}}, "rbf", "select([0, 1], earth(rbf)) + select([0, 1], earth(rbf))*select([2], same)"},
	} {
		got, err := Arrange(c.text, c.columns)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
	_, err := Arrange("rbf([1, 2])", []Column{lon, lat})
	assert.ErrorContains(t, err, "on the globe there is one")
}
