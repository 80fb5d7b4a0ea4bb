package columns

import (
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
)

// Reasons for which a column is no input.
const (
	rowIndex = "row index"
	constant = "constant"
)

// whyNoInput says why a column is no input by default, or returns "".
func whyNoInput(c *frame.Column, _ bool, _ *frame.Column) string {
	switch {
	case c.Aside() != "":
		return c.Aside()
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
	case c.Kind() == frame.Number && countsRows(c.Name(), values):
		return rowIndex
	}
	return ""
}

// indexNames are what programs call the column that numbers the rows.
var indexNames = []string{"#", "id", "row", "rownames", "unnamed: 0"}

// countsRows reports whether values run 0, 1, 2 or 1, 2, 3. Under the name of an index they may have lost rows.
func countsRows(name string, values []float64) bool {
	first := values[0]
	named := slices.Contains(indexNames, strings.ToLower(name))
	for i, v := range values {
		if v != first+float64(i) && (!named || v != math.Floor(v)) {
			return false
		}
	}
	return named || first == 0 || first == 1
}
