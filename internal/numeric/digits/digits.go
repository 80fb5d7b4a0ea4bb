// Package digits writes numbers for people to read.
package digits

import (
	"math"
	"strconv"
)

// Text returns v to that many significant digits. A number with more digits
// before its point is written whole, up to a billion, so 100 is never 1e+02.
func Text(v float64, significant int) string {
	size := math.Abs(v)
	if size >= math.Pow10(significant)-0.5 && size < 1e9 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', significant, 64)
}

// Round returns v to that many significant digits.
func Round(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // past the largest number it is infinite
	return rounded
}
