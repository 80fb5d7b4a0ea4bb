// Package spatial is for models of a map: the variogram of the data beside the
// model's, and predictions on square cells as a raster that GDAL reads.
package spatial

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/globe"
	"example.com/covary/internal/numeric/points"
)

// Plane says which two inputs of a model are the place.
type Plane struct {
	East, North int // input columns
	// Named says that their names or the kernel show them to be a place. Otherwise
	// they are merely the only two inputs that are numbers.
	Named bool
	// Degrees says that they are the longitude and the latitude, and Globe that
	// the kernel measures distance on the globe.
	Degrees, Globe bool
}

// PlaneOf finds the place among p's inputs. If there is none, the error matches [gp.ErrUnsupported].
func PlaneOf(p gp.Predictor) (Plane, error) {
	if p == nil || p == (*gp.Posterior)(nil) || p == (*gp.Mixture)(nil) || p.Len() == 0 {
		return Plane{}, fmt.Errorf("%w: a map needs a model with data", gp.ErrUnsupported)
	}
	d := p.Data()
	x, _ := points.View(d.X)
	kernel := tree.New(p.Members()[0].Posterior.Model().Kernel, x.Dim)
	if columns := kernel.GlobeColumns(); len(columns) > 0 {
		return Plane{columns[0], columns[1], true, true, true}, nil
	}
	names, numbers := make([]string, x.Dim), []int(nil)
	for j := range names {
		var label gp.Column
		if j < len(d.Labels.Inputs) {
			label = d.Labels.Inputs[j]
		}
		if label.Kind != gp.CategoryColumn && label.Kind != gp.OutputColumn && label.Kind != gp.DateColumn && !slices.Contains(kernel.CodeColumns(), j) {
			names[j], numbers = label.Name, append(numbers, j)
		}
	}
	if lon, lat, found := globe.Named(names, x); found {
		return Plane{East: lon, North: lat, Named: true, Degrees: true}, nil
	}
	east, north := findAxis(names, "x", "east"), findAxis(names, "y", "north")
	switch {
	case east >= 0 && north >= 0 && east != north:
		return Plane{East: east, North: north, Named: true}, nil
	case len(numbers) == 2:
		return Plane{East: numbers[0], North: numbers[1]}, nil
	}
	return Plane{}, fmt.Errorf("%w: a map needs just two inputs that are numbers, or two that are named x and y, "+
		"easting and northing, or lon and lat", gp.ErrUnsupported)
}

func findAxis(names []string, letter, direction string) int {
	return slices.IndexFunc(names, func(name string) bool {
		name = strings.ToLower(name)
		return strings.Contains(name, direction) || slices.Contains([]string{letter, letter + "loc", letter + "coord", "utm_" + letter}, name)
	})
}

// distance is in km on the globe, and otherwise in the inputs' own units.
func (p Plane) distance(a, b []float64) float64 {
	east, north := a[p.East]-b[p.East], a[p.North]-b[p.North]
	if !p.Globe {
		return math.Sqrt(east*east + north*north)
	}
	haversine := func(angle float64) float64 { return (1 - math.Cos(angle*degree)) / 2 }
	share := haversine(north) + math.Cos(a[p.North]*degree)*math.Cos(b[p.North]*degree)*haversine(east)
	return 2 * globe.Radius * math.Asin(math.Sqrt(min(share, 1)))
}

const degree = math.Pi / 180

// moved returns the point that lies at a distance from another, toward an azimuth in degrees.
func (p Plane) moved(from []float64, distance, azimuth float64) []float64 {
	to := slices.Clone(from)
	east, north := math.Sincos(azimuth * degree)
	if !p.Globe {
		to[p.East], to[p.North] = from[p.East]+distance*east, from[p.North]+distance*north
		return to
	}
	sinArc, cosArc := math.Sincos(distance / globe.Radius)
	sinLat, cosLat := math.Sincos(from[p.North] * degree)
	sinTo := min(max(sinLat*cosArc+cosLat*sinArc*north, -1), 1)
	to[p.North] = math.Asin(sinTo) / degree
	to[p.East] = math.Remainder(from[p.East]+math.Atan2(east*sinArc*cosLat, cosArc-sinLat*sinTo)/degree, 360)
	return to
}
