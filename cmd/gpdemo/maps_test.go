package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// pacific is stations on both sides of the date line, the latitude first.
func pacific(wrap func(lon float64) float64) string {
	text := "lat,lon,temp\n"
	for i := range 60 {
		lon, lat := 160+float64(i%10)*4.5, -10+float64(i/10)*5
		text += fmt.Sprintf("%v,%v,%.3f\n", lat, wrap(lon), math.Sin(lon/8)+lat/20+0.1*math.Sin(float64(1000*i)))
	}
	return text
}

func TestLonLatHasNoSeam(t *testing.T) {
	eastward := pacific(func(lon float64) float64 { return lon })
	signed := pacific(func(lon float64) float64 { return math.Remainder(lon, 360) })
	model := filepath.Join(t.TempDir(), "m.json")
	fit := succeed(t, signed, "fit", "-", "--lonlat", "lon,lat", "--json", "-o", model).json(t)
	assert.Contains(t, fit["kernel"], "select([1, 0], earth(matern52(")
	assert.InDelta(t, fit["log_evidence"], succeed(t, eastward, "fit", "-", "--lonlat", "lon,lat", "--json").json(t)["log_evidence"], 1e-6)
	rows := parseCSV(t, succeed(t, "lat,lon\n0,-180\n0,180\n", "predict", model, "-").stdout)
	assert.Equal(t, rows[1][2:], rows[2][2:])
	assert.Contains(t, gpdemo(t, "lat,lon\n0,1\n95,1\n", "predict", model, "-").stderr, "the latitude is 95 in line 3")

	assert.Contains(t, strings.Join(strings.Fields(succeed(t, signed, "fit", "-").stdout), " "), "lon and lat are degrees on the globe")
	assert.Contains(t, gpdemo(t, signed, "fit", "-", "--lonlat", "lat,lon").stderr, "swapped")
	assert.Contains(t, gpdemo(t, signed, "fit", "-", "--lonlat", "lon").stderr, "takes two columns")
	assert.Contains(t, gpdemo(t, signed, "fit", "-", "--lonlat", "lon,temp", "--y", "temp").stderr, "has another role")
}

func TestNeighborsFlags(t *testing.T) {
	data := pacific(func(lon float64) float64 { return lon })
	fit := succeed(t, data, "fit", "-", "--neighbors", "5", "--keep-order", "--starts", "1", "--json").json(t)
	assert.Equal(t, "neighbors", fit["solver"])
	assert.Equal(t, true, fit["approximate"])
	assert.Contains(t, gpdemo(t, data, "fit", "-", "--solver", "dense", "--keep-order").stderr, "does not go with --solver dense")
	assert.Contains(t, gpdemo(t, data, "fit", "-", "--neighbors", "-1").stderr, "cannot be negative")
}

func TestAMapIsWrittenAsARaster(t *testing.T) {
	model := saved(t, "east,north,soil,z\n0,0,a,1\n1,5,b,2\n3,1,a,4\n4,4,b,3\n2,2,a,3\n", "rbf(2)")
	assert.Contains(t, gpdemo(t, "", "predict", model, "--cell", "2").stderr, "hold each other input")
	cells := parseCSV(t, succeed(t, "", "predict", model, "--cell", "2", "--grid", "soil=a").stdout)
	assert.Equal(t, []string{"1", "5", "a"}, cells[1][:3], "the north-west cell comes first")

	raster := tempPath(t, "map.tif")
	assert.Empty(t, succeed(t, "", "predict", model, "--cell", "2", "--grid", "soil=a", "--raster", raster).stdout)
	first := binary.LittleEndian.AppendUint64(nil, math.Float64bits(cells.numbers(t, "mean")[0]))
	assert.Contains(t, contentOf(t, raster), string(first))
}
