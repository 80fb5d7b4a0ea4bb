// Package globe turns longitudes and latitudes, in degrees, into points in space,
// in km. The distance between two of those is the chord.
package globe

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

const (
	// Radius is the Earth's mean radius in km.
	Radius = 6371
	// Degree is the length in km of a degree of latitude.
	Degree = Radius * math.Pi / 180
)

// Place returns the points in space, stored in room, which holds three numbers
// for each. Whole turns come off exactly, so there is no seam, and each pole is one point.
func Place(room, lon, lat []float64) points.Set {
	placed := points.Set{Len: len(lon), Dim: 3, Stride: len(lon), Data: room}
	x, y, z := placed.Column(0), placed.Column(1), placed.Column(2)
	vecmath.SinCosPi(y, x, lon, 180)
	for from := 0; from < len(lat); from += block {
		var buffer [block]float64
		to := min(from+block, len(lat))
		cos := buffer[:to-from]
		vecmath.SinCosPi(z[from:to], cos, lat[from:to], 180)
		vecmath.Mul(x[from:to], x[from:to], cos)
		vecmath.Mul(y[from:to], y[from:to], cos)
	}
	vecmath.Scale(room[:3*len(lon)], room, Radius)
	return placed
}

// block is how many cosines fit on the stack.
const block = 64

// Check refuses values that are not degrees. A longitude may run from −180 or from 0.
func Check(lon, lat []float64) error {
	if i := slices.IndexFunc(lon, beyond(360)); i >= 0 {
		return fault.InRows(fault.ErrData, "the longitude is %v in %v, and must lie between −360 and 360 degrees; "+
			"projected coordinates, such as metres, are plain inputs", lon[i], fault.Row(i))
	}
	if i := slices.IndexFunc(lat, beyond(90)); i >= 0 {
		return fault.InRows(fault.ErrData, "the latitude is %v in %v, and must lie between −90 and 90 degrees; "+
			"the columns are probably swapped: the longitude comes first", lat[i], fault.Row(i))
	}
	return nil
}

func beyond(limit float64) func(float64) bool {
	return func(degrees float64) bool { return math.Abs(degrees) > limit }
}

// Named returns the columns whose names say longitude and latitude, such as "lon"
// and "decimalLatitude", if there is one of each and their values can be degrees.
func Named(names []string, x points.Set) (lon, lat int, ok bool) {
	lon, lat = only(names, "longitude", "lon", "long", "lng"), only(names, "latitude", "lat")
	return lon, lat, lon >= 0 && lat >= 0 && lon != lat && x.Len > 0 && Check(x.Column(lon), x.Column(lat)) == nil
}

// only returns the one name that holds the full word, or has a short one among its words, or else −1.
func only(names []string, full string, short ...string) int {
	found := -1
	for i, name := range names {
		name = strings.ToLower(name)
		words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
		if strings.Contains(name, full) || slices.ContainsFunc(words, func(w string) bool { return slices.Contains(short, w) }) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

// WesternEdge returns the longitude after the widest gap, so that a region that
// straddles the date line or Greenwich stays in one piece.
func WesternEdge(longitudes []float64) (west float64) {
	sorted := Wrapped(longitudes, -180)
	slices.Sort(sorted)
	const negligible = 20 // degrees: with no wider gap, the map is the usual one of the world
	west = sorted[0]
	widest := max(negligible, sorted[0]+360-sorted[len(sorted)-1])
	for i, lon := range sorted[1:] {
		if gap := lon - sorted[i]; gap > widest {
			west, widest = lon, gap
		}
	}
	return west - 1e-9
}

// Wrapped returns the longitudes, moved by whole turns to lie from west to west + 360.
func Wrapped(longitudes []float64, west float64) []float64 {
	moved := make([]float64, len(longitudes))
	for i, lon := range longitudes {
		moved[i] = lon - 360*math.Floor((lon-west)/360)
	}
	return moved
}
