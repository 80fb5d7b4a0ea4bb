package columns

import (
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/frame"
	"example.com/covary/gp"
)

var (
	// idName matches the names of identifiers and codes: store_id, OrderID, PID, zip, "invoice no".
	idName = regexp.MustCompile(`(?i:(^|[^a-z])(id|uuid|key|no|nr|code|serial|zip|zipcode|postcode|sku)\.?$)|ID$|[a-z]Id$`)
	// wordInCapitals matches the words that merely end like one.
	wordInCapitals = regexp.MustCompile(`(PAID|ACID|HUMID|COVID|QUID|FLUID|SOLID|LIPID|VALID|GRID|HYBRID|RAPID|OID|(^|[^A-Z])[ABM]ID)$`)
	// indexName matches what people and programs call the column that numbers the rows.
	indexName = regexp.MustCompile(`(?i)^(#|id|row|rownames|unnamed: 0)$`)
	// countName matches further names that, of a column in order, say the same.
	countName = regexp.MustCompile(`(?i)(^|[^a-z])(n|num|number|index|idx|order|rank|obs|observation|case|record|run|trial|experiment|exp|test|sample|iteration|iter)$`)
	// axisName matches the names of quantities that are often measured in whole steps, in order.
	axisName = regexp.MustCompile(`(?i)(^|[^a-z])(x|t|time|year|yr|quarter|month|week|day|hour|minute|second|period|step|epoch|cycle|age|depth|` +
		`dose|distance|temp|temperature|size|length|km)s?([^a-z]|$)`)
)

func namesAnID(name string) bool {
	return idName.MatchString(name) && !wordInCapitals.MatchString(name)
}

func namesACount(name string) bool {
	return namesAnID(name) || indexName.MatchString(name) || countName.MatchString(name)
}

// Levels counts the different words of a column, and the rows that have one.
func Levels(c *frame.Column) (levels, filled int) {
	sizes := levelSizes(c)
	return len(sizes), int(floats.Sum(sizes))
}

func levelSizes(c *frame.Column) []float64 {
	codes, names := gp.Codes(c.Words())
	sizes := make([]float64, len(names))
	for _, code := range slices.DeleteFunc(codes, math.IsNaN) {
		sizes[int(code)]++
	}
	return sizes
}

// Identifies reports whether the levels of a column have too few rows each to learn anything of them.
func Identifies(c *frame.Column) bool {
	const handful = 20            // in a small table, rare levels are usual
	const common, share = 10, 0.2 // levels of that many rows, if they hold that share of all, make up for a long tail
	sizes := levelSizes(c)
	levels, filled := float64(len(sizes)), floats.Sum(sizes)
	inCommon := floats.Sum(slices.DeleteFunc(sizes, func(size float64) bool { return size < common }))
	return 2*levels > filled && (levels > handful || levels == filled) && inCommon < share*filled
}

// HoldsCodes reports whether a column of whole numbers is named as codes are, such as store_id: their size means nothing.
func HoldsCodes(c *frame.Column) bool {
	return c.Kind() == frame.Number && namesAnID(c.Name()) && c.Check() == nil &&
		areWhole(slices.DeleteFunc(c.Values(), math.IsNaN)) && !Identifies(c)
}

// MixesWordsAndNumbers reports whether a column that is mostly numbers has a few levels, each
// repeated, of which some are words: 1, 2, 3 and 4+. A slip of the finger is not repeated.
func MixesWordsAndNumbers(c *frame.Column) bool {
	const mostLevels, fewestRows = 12, 2
	if c.Kind() != frame.Number || c.Check() == nil {
		return false
	}
	sizes := levelSizes(c)
	return len(sizes) <= mostLevels && slices.Min(sizes) >= fewestRows
}

func areWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Floor(v) })
}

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
	if namesAnID(name) {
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

// isAQuantity reports whether a column that is named like an identifier goes closely with the target, as NO for nitric oxide may.
func isAQuantity(c, target *frame.Column) bool {
	const strong = 0.5 // as a correlation. Identifiers that were given out over the years show weaker ones
	x, y := pairs(c, target)
	return len(x) > fewestToJudge && !indexName.MatchString(c.Name()) && !isRankOf(y) && isClear(stat.Correlation(x, y, nil), strong, len(x))
}

// drifts reports whether the target changes along a column that runs in the order of the rows, such as threads
// from 1 to 40, and none of the inputs does. That column is then all that can explain it.
func drifts(c, target *frame.Column, inputs []*frame.Column) bool {
	x, y := pairs(c, target)
	return len(x) > fewestToJudge && !isRankOf(y) && followsRows(target) && !slices.ContainsFunc(inputs, followsRows)
}

// fewestToJudge rows are needed for a correlation to mean anything.
const fewestToJudge = 10

// pairs returns the rows that have both numbers, in the order of the first.
func pairs(a, b *frame.Column) (x, y []float64) {
	if b.Kind() != frame.Number || a.Len() != b.Len() {
		return nil, nil
	}
	values, order := a.Values(), make([]int, a.Len())
	floats.ArgsortStable(values, order)
	for at, row := range order {
		if !math.IsNaN(values[at] + b.Value(row)) {
			x, y = append(x, values[at]), append(y, b.Value(row))
		}
	}
	return x, y
}

// isRankOf reports whether y is a sorted sample, whose numbering gives it away. Its steps are as
// uneven as waiting times, where those of a smooth function are each much like the last.
func isRankOf(y []float64) bool {
	const uneven = 0.3 // waiting times have 0.5
	var unevenness float64
	for i := 2; i < len(y); i++ {
		before, step := y[i-1]-y[i-2], y[i]-y[i-1]
		switch {
		case before*(y[len(y)-1]-y[0]) < 0 || step*(y[len(y)-1]-y[0]) < 0:
			return false
		case before+step == 0:
			unevenness++
		default:
			unevenness += math.Abs((step - before) / (step + before))
		}
	}
	return unevenness > uneven*float64(len(y)-2)
}

// followsRows reports whether each row's value, or level, is much like the last row's.
func followsRows(c *frame.Column) bool {
	const alike = 0.5 // as a correlation
	values := c.Values()
	if c.Kind() == frame.String {
		values, _ = gp.Codes(c.Words())
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	if len(values) <= fewestToJudge {
		return false
	}
	r := stat.Correlation(values[1:], values[:len(values)-1], nil)
	return r > 0 && isClear(r, alike, len(values)-1)
}

// isClear reports whether a correlation among that many rows has at least the given size, and is far beyond chance.
func isClear(r, least float64, rows int) bool {
	const standardErrors = 3.5
	return math.Abs(r) > least && r*r*float64(rows-2) > standardErrors*standardErrors*(1-r*r)
}
