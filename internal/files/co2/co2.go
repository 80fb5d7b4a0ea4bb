// Package co2 holds the monthly mean CO₂ concentration at Mauna Loa, 1958 to
// 2001. The series is in the public domain. It was measured by C. D. Keeling and
// T. P. Whorf of the Scripps Institution of Oceanography, and is averaged here
// from the weekly values distributed with statsmodels.
package co2

import (
	_ "embed" // for the series
	"strconv"
	"strings"
)

// Credit names those who measured the series.
const Credit = "C. D. Keeling and T. P. Whorf, Scripps Institution of Oceanography"

// CSV is the series as a file, with the columns year and co2 (in ppm).
//
//go:embed co2-monthly.csv
var CSV string

// Series returns the decimal years and the concentrations in ppm.
func Series() (year, ppm []float64) {
	for _, line := range strings.Fields(CSV)[1:] {
		first, second, _ := strings.Cut(line, ",")
		x, _ := strconv.ParseFloat(first, 64) // a test checks the file
		y, _ := strconv.ParseFloat(second, 64)
		year, ppm = append(year, x), append(ppm, y)
	}
	return year, ppm
}
