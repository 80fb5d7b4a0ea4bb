package columns

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/frame"
	"example.com/covary/gp"
)

// Reasons for which a column is no input, unless there is no other.
const (
	numbering = "numbers the rows"
	constant  = "constant"
)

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
	case idName.MatchString(c.Name()) && Identifies(Levels(c)):
		return "identifier"
	}
	return ""
}

func whyNoCategory(c *frame.Column) string {
	switch levels, filled := Levels(c); {
	case filled == 0:
		return frame.Empty.String()
	case levels == 1 && filled == c.Len():
		return "the same in every row"
	case Identifies(levels, filled):
		return "identifier or free text"
	}
	return ""
}

// Levels counts the different words of a column, and the rows that have one.
func Levels(c *frame.Column) (levels, filled int) {
	words := slices.DeleteFunc(c.Words(), func(word string) bool { return word == "" })
	_, names := gp.Codes(words)
	return len(names), len(words)
}

// Identifies reports whether so many levels have too few rows each to learn anything of them.
func Identifies(levels, filled int) bool {
	const handful = 20 // in a small table, rare levels are usual
	return 2*levels > filled && (levels > handful || levels == filled)
}

var (
	// idName matches the names of identifiers and codes: store_id, OrderID, PID, zip, "invoice no".
	idName = regexp.MustCompile(`(?i:(^|[^a-z])(id|uuid|key|no|nr|code|serial|zip|zipcode|postcode|sku)\.?$)|ID$|[a-z]Id$`)
	// indexName matches what programs call the column that numbers the rows.
	indexName = regexp.MustCompile(`(?i)^(#|id|row|rownames|unnamed: 0)$`)
	// axisName matches the names of quantities that are often measured in whole steps, in order.
	axisName = regexp.MustCompile(`(?i)(^|[^a-z])(x|t|time|year|yr|quarter|month|week|day|hour|minute|second|period|step|epoch|cycle|age|depth|` +
		`dose|distance|temp|temperature|size|length|km)s?([^a-z]|$)`)
)

// numbersRows reports whether whole numbers merely follow the order of the rows: they run one way from where
// a count would start, in steps that are 1 or small and uneven, and neither their name nor their size is that of a time or another axis.
func numbersRows(name string, values []float64) bool {
	const widestStep = 4 // on average: a sample of a numbered table has lost rows
	if indexName.MatchString(name) && len(slices.Compact(slices.Sorted(slices.Values(values)))) == len(values) {
		return true
	}
	first, last := values[0], values[len(values)-1]
	for i := 1; i < len(values); i++ {
		if (values[i]-values[i-1])*(last-first) <= 0 {
			return false
		}
	}
	if idName.MatchString(name) {
		return true
	}
	steps, span := float64(len(values)-1), math.Abs(last-first)
	lowest := min(first, last)
	areYears := lowest >= 1500 && max(first, last) <= 2100
	startsACount := lowest >= 0 && (lowest <= 3 || math.Mod(lowest, 100) == 1 || lowest >= 1000)
	isSweep := span > steps && (values[1]-first)*steps == last-first && (values[len(values)-2]-first)*steps == (last-first)*(steps-1)
	// A few rows fall into order by chance, unless they count 1, 2, 3.
	inOrder := (span == steps && (first == 0 || first == 1)) || (steps >= 10 && span <= widestStep*steps && startsACount && !isSweep)
	return inOrder && !areYears && !axisName.MatchString(name)
}

// HoldsCodes reports whether a column of whole numbers is named as codes are, such as store_id: their size means nothing.
func HoldsCodes(c *frame.Column) bool {
	return c.Kind() == frame.Number && idName.MatchString(c.Name()) && c.Check() == nil &&
		areWhole(slices.DeleteFunc(c.Values(), math.IsNaN)) && !Identifies(Levels(c))
}

func areWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Floor(v) })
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

// isTheOnlyTrend reports whether the target changes smoothly from row to row, without being sorted, and none of
// the inputs does. A column that runs in the order of the rows is then an axis, and all that can explain it.
func isTheOnlyTrend(target *frame.Column, inputs []*frame.Column) bool {
	y := slices.DeleteFunc(target.Values(), math.IsNaN)
	isSorted := slices.IsSorted(y) || slices.IsSortedFunc(y, func(a, b float64) int { return cmp.Compare(b, a) })
	return target.Kind() == frame.Number && !isSorted && followsRows(target) && !slices.ContainsFunc(inputs, followsRows)
}

// followsRows reports whether each row's value, or level, is much like the last row's.
func followsRows(c *frame.Column) bool {
	const alike, fewest = 0.8, 10 // as a correlation, far beyond chance for that many rows
	values := c.Values()
	if c.Kind() == frame.String {
		values, _ = gp.Codes(c.Words())
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	return len(values) > fewest && stat.Correlation(values[1:], values[:len(values)-1], nil) > alike
}
