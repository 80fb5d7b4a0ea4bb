package tabular

import (
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/globe"
	"example.com/covary/internal/numeric/points"
)

// A flat map with a length for each axis serves a region. It fails where it is torn, at the
// date line, and where a degree of longitude changes its size by more than about a half.
const (
	widestFlatMap  = 180 // degrees of longitude
	mostFlatShrink = 0.5
)

// labelPlace marks the two inputs that are degrees on the globe: those given, or else
// any that are so named and cover too much of it for a flat map.
func (r *roles) labelPlace(place []*frame.Column) error {
	byName := r.namedPlace()
	switch {
	case place == nil && byName == nil:
		return nil
	case place == nil && isFlat(byName):
		r.Notes = append(r.Notes, fault.Warn(fault.Reading, "%s and %s are degrees of a region, and are taken as flat; for lengths in km, add %v",
			byName[0].Name(), byName[1].Name(), fault.Use("LonLat", byName[0].Name()+","+byName[1].Name())))
		return nil
	case place == nil:
		place = byName
		r.Notes = append(r.Notes, fault.Warn(fault.Reading, "%s and %s are degrees on the globe, and lengths are in km", place[0].Name(), place[1].Name()))
	case byName != nil && place[0] == byName[1] && place[1] == byName[0]:
		r.Warnings = append(r.Warnings, fault.Warn(fault.Reading, "by their names, the columns of %v are swapped: the longitude comes first", fault.Use("LonLat", "")))
	}
	for i, kind := range []gp.ColumnKind{gp.LongitudeColumn, gp.LatitudeColumn} {
		label := &r.labels.Inputs[slices.Index(r.X, place[i])]
		if label.Kind != gp.NumberColumn {
			return fault.Wrong("LonLat", "it names inputs that hold numbers, and %s is not one", safetext.Quote(label.Name))
		}
		label.Kind = kind
	}
	return nil
}

// namedPlace returns the inputs that are named like a longitude and a latitude and could be those, or nil.
func (r *roles) namedPlace() []*frame.Column {
	ranges := points.New(2, len(r.X))
	for j, c := range r.X {
		low, high := math.Inf(-1), math.Inf(1)
		if r.labels.Inputs[j].Kind == gp.NumberColumn && c.Check() == nil {
			low, high = extent(c)
		}
		copy(ranges.Column(j), []float64{low, high})
	}
	if lon, lat, ok := globe.Named(frame.Names(r.X), ranges); ok {
		return []*frame.Column{r.X[lon], r.X[lat]}
	}
	return nil
}

func isFlat(place []*frame.Column) bool {
	west, east := extent(place[0])
	south, north := extent(place[1])
	size := func(latitude float64) float64 { return math.Cos(latitude * math.Pi / 180) }
	widest := size(min(max(0, south), north))
	return east-west < widestFlatMap && min(size(south), size(north)) > mostFlatShrink*widest
}

// extent returns the least and the greatest of a column's values.
func extent(c *frame.Column) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for row := range c.Len() {
		if v := c.Value(row); !math.IsNaN(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}
