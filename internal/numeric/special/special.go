// Package special holds special functions and quadrature rules, with their digits kept in the tails.
package special

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// NormalCDF is Φ.
func NormalCDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// NormalTails returns Φ(z) and 1 − Φ(z), the smaller with all its digits.
func NormalTails(z float64) (lower, upper float64) {
	if z < 0 {
		lower = NormalCDF(z)
		return lower, 1 - lower
	}
	upper = NormalCDF(-z)
	return 1 - upper, upper
}

// LogNormalCDF returns ln Φ(z) and its derivative φ(z)/Φ(z), however far out z is.
func LogNormalCDF(z float64) (logCDF, hazard float64) {
	logDensity := -z*z/2 - math.Log(2*math.Pi)/2
	if z > -25 {
		cdf := NormalCDF(z)
		return math.Log(cdf), math.Exp(logDensity) / cdf
	}
	hazard = -z // Laplace's continued fraction, from its tenth term back
	for term := 10.0; term > 0; term-- {
		hazard = -z + term/hazard
	}
	return logDensity - math.Log(hazard), hazard
}

// LogGamma returns ln |Γ(x)|.
func LogGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

// Digamma is the derivative of LogGamma. Moving the argument up first gives
// gonum's series, which stops early, all its digits.
func Digamma(x float64) (value float64) {
	for ; x < 40; x++ {
		value -= 1 / x
	}
	return value + mathext.Digamma(x)
}

// LogFactorial returns ln y! for a count. It is needed for every row in every round of a loop.
func LogFactorial(y float64) float64 {
	if y < float64(len(smallLogFactorials)) {
		return smallLogFactorials[int(y)]
	}
	return LogGamma(y + 1)
}

var smallLogFactorials = func() (table [256]float64) {
	for y := range table {
		table[y] = LogGamma(float64(y) + 1)
	}
	return table
}()
