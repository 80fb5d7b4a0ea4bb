package columns

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/frame"
)

// Reasons for which a column is no input, unless there is no other.
const (
	numbering = "numbers the rows"
	constant  = "constant"
)

const identifier, oneLevel = "identifier", "the same in every row"

// whyNoInput says why a column is no input by default, or returns "". Text can be one only if words is set.
func whyNoInput(c *frame.Column, words bool) string {
	switch {
	case c.Aside() != "":
		return c.Aside()
	case c.Kind() == frame.String && words:
		return whyNoCategory(c)
	case c.Kind() == frame.Empty || c.Kind() == frame.String:
		return c.Kind().String()
	case c.Check() != nil || c.Len() == 1: // a bad cell must be reported
		return ""
	}
	values := slices.DeleteFunc(c.Values(), math.IsNaN)
	switch {
	case len(values) == 0:
		return frame.Empty.String()
	case slices.Min(values) == slices.Max(values):
		return constant
	case c.Kind() == frame.Time || !areWhole(values):
		return ""
	case numbersRows(c.Name(), values):
		return numbering
	case namesAnID(c.Name()) && Identifies(c):
		return identifier
	}
	return ""
}

func whyNoCategory(c *frame.Column) string {
	switch levels, filled := Levels(c); {
	case filled == 0:
		return frame.Empty.String()
	case levels == 1 && filled == c.Len():
		return oneLevel
	case Identifies(c):
		return "identifier or free text"
	}
	return ""
}

var angleName = regexp.MustCompile(`(?i)(^|[^a-z])(wind_?dir(ection)?|wdir|dir|direction|bearing|azimuth|heading|aspect|hue)([^a-z]|$)`)

// HoldsAngles reports whether a column is named as directions are, and comes near both ends of one turn in degrees.
func HoldsAngles(c *frame.Column) bool {
	const leastSpan = 300
	if !angleName.MatchString(c.Name()) {
		return false
	}
	low, high, found := numberRange(c)
	return found && high-low > leastSpan && (low >= 0 && high <= 360 || low >= -180 && high <= 180)
}

// Marker returns the number that stands for a missing value in a column, or 0: one
// made of nines, such as −999, which lies far beyond all the other values. Those include a
// model's, unless known is nil.
func Marker(c *frame.Column, known func() []float64) float64 {
	const (
		fewestOthers = 8 // that show the column's range
		leastGap     = 3 // in units of that range
	)
	if c.Kind() != frame.Number || c.Check() != nil {
		return 0
	}
	values := slices.DeleteFunc(c.Values(), math.IsNaN)
	if len(values) == 0 {
		return 0
	}
	for _, end := range []float64{slices.Min(values), slices.Max(values)} {
		text := strconv.FormatFloat(math.Abs(end), 'f', -1, 64)
		if !strings.HasPrefix(text, "99") || strings.Trim(text, "9.") != "" {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v == end })
		if known != nil {
			others = append(others, known()...)
		}
		if len(others) < fewestOthers || (end > 0 && arePrices(others)) {
			continue
		}
		low, high := slices.Min(others), slices.Max(others)
		if (end < 0 && low >= 0) || (high > low && max(low-end, end-high) > leastGap*(high-low)) {
			return end
		}
	}
	return 0
}

// arePrices reports whether three times as many values end in a nine as would by chance.
func arePrices(values []float64) bool {
	endsInNine := func(v float64) bool { return strings.HasSuffix(strconv.FormatFloat(v, 'f', -1, 64), "9") }
	return 10*floats.Count(endsInNine, values) > 3*len(values)
}

// HoldsLabels reports whether a dozen numbers or more are all −1 and 1, or all 1 and 2, as two labels are often coded.
func HoldsLabels(c *frame.Column) bool {
	const fewest = 12
	low, high, found := numberRange(c)
	areCodes := low == -1 && high == 1 || low == 1 && high == 2
	if !found || !areCodes {
		return false
	}
	levels, filled := Levels(c) // slow on a long column, and so asked last
	return levels == 2 && filled >= fewest
}

// numberRange returns the least and the greatest value of a column of numbers that has some, and no bad cell.
func numberRange(c *frame.Column) (low, high float64, found bool) {
	values := slices.DeleteFunc(c.Values(), math.IsNaN)
	if c.Kind() != frame.Number || c.Check() != nil || len(values) == 0 {
		return 0, 0, false
	}
	return slices.Min(values), slices.Max(values), true
}
