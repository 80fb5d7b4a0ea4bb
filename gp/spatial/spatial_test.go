package spatial_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/gp/spatial"
	"example.com/covary/kernels"
)

// field conditions a model on a draw from itself, at places between 0 and 10.
func field(t *testing.T, kernel string, n int, names ...string) *gp.Posterior {
	k, err := kernels.Parse(kernel)
	require.NoError(t, err)
	m, random := gp.Model{Kernel: k, Noise: gp.NoiseVariance(0.25)}, rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(n, 2, nil)
	x.Apply(func(int, int, float64) float64 { return 10 * random.Float64() }, x)
	prior, err := m.Condition(t.Context(), gp.Data{})
	require.NoError(t, err)
	draw, err := prior.Sample(t.Context(), x, 1, 1)
	require.NoError(t, err)
	d := gp.Data{X: x, Y: mat.Col(nil, 0, draw)}
	for i := range d.Y {
		d.Y[i] += 0.5 * random.NormFloat64()
	}
	for _, name := range names {
		d.Labels.Inputs = append(d.Labels.Inputs, gp.Column{Name: name})
	}
	p, err := m.Condition(t.Context(), d)
	require.NoError(t, err)
	return p
}

// An exponential variogram reaches 95% of its rise at ln 20 lengths.
func TestVariogram(t *testing.T) {
	v, err := spatial.NewVariogram(t.Context(), field(t, "2*matern12(length=[0.2, 0.4]) + 5", 800, "northing", "easting"))
	require.NoError(t, err)
	assert.Equal(t, "nugget 0.25, sill 2.25, range 1.2 toward 90° and 0.599 across", v.String())
	require.Len(t, v.Lags, 15)
	for _, lag := range v.Lags {
		assert.InEpsilon(t, lag.Model, lag.Empirical, 0.15)
	}
	v, err = spatial.NewVariogram(t.Context(), field(t, "earth(matern12(100))", 50))
	require.NoError(t, err)
	assert.InEpsilon(t, 100*math.Log(20), v.Range, 0.005)
	assert.InEpsilon(t, 1.25-math.Exp(-v.Lags[5].Distance/100), v.Lags[5].Model, 0.005)
	v, err = spatial.NewVariogram(t.Context(), field(t, "linear", 20))
	require.NoError(t, err)
	assert.Equal(t, "nugget 0.25, and no sill", v.String())
}

func TestRaster(t *testing.T) {
	p := field(t, "rbf", 200, "lat", "lon")
	g, err := spatial.NewGrid(p, 4)
	require.NoError(t, err)
	assert.Equal(t, []float64{10, 6}, g.Points().RawRowView(1))
	east, north := g.Centres()
	var file bytes.Buffer
	require.NoError(t, g.WriteGeoTIFF(&file, spatial.Band{Name: "a<b", Values: east}, spatial.Band{Name: "north", Values: north}))

	data, order := file.Bytes(), binary.LittleEndian
	directory, tags := data[order.Uint32(data[4:]):], map[uint16]uint32{}
	for entry := range int(order.Uint16(directory)) {
		tags[order.Uint16(directory[2+12*entry:])] = order.Uint32(directory[10+12*entry:])
	}
	number := func(at uint32) float64 { return math.Float64frombits(order.Uint64(data[at:])) }
	assert.Equal(t, []uint32{3, 3, 2}, []uint32{tags[256], tags[257], tags[277]})
	assert.Equal(t, []float64{4, 0, 12}, []float64{number(tags[33550]), number(tags[33922] + 24), number(tags[33922] + 32)})
	assert.Equal(t, 2.0, number(order.Uint32(data[tags[273]+4:])+8*8), "the last cell of the second band")
	assert.Contains(t, tags, uint16(34735))
	assert.NotContains(t, file.String(), "a<b")

	_, err = spatial.NewGrid(p, 1e-5)
	assert.ErrorIs(t, err, gp.ErrTooLarge)
	assert.ErrorIs(t, g.WriteGeoTIFF(&file, spatial.Band{}), gp.ErrData)
}
