package observation

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// normalCDF is Φ.
func normalCDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// normalTails returns Φ(z) and 1 − Φ(z), the smaller with all its digits.
func normalTails(z float64) (lower, upper float64) {
	if z < 0 {
		lower = normalCDF(z)
		return lower, 1 - lower
	}
	upper = normalCDF(-z)
	return 1 - upper, upper
}

// logNormalCDF returns ln Φ(z) and its derivative φ(z)/Φ(z), however far out z is.
func logNormalCDF(z float64) (logCDF, hazard float64) {
	logDensity := -z*z/2 - math.Log(2*math.Pi)/2
	if z > -25 {
		cdf := normalCDF(z)
		return math.Log(cdf), math.Exp(logDensity) / cdf
	}
	hazard = -z // Laplace's continued fraction, from its tenth term back
	for term := 10.0; term > 0; term-- {
		hazard = -z + term/hazard
	}
	return logDensity - math.Log(hazard), hazard
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

func isCount(y float64) bool { return y >= 0 && y == math.Trunc(y) }

// negligible is the share of its peak at which an integrand is cut off.
const negligible = 1e-12

// outward visits the nodes 0, 1, 2, … and then −1, −2, …, each way for as long as
// visit returns true. On a smooth bump, the trapezoid rule over such nodes
// converges geometrically (Trefethen and Weideman, 2014).
func outward(visit func(node int) bool) {
	const farthest = 20000
	for node := 0; node < farthest; node++ {
		if !visit(node) {
			break
		}
	}
	for node := -1; node > -farthest; node-- {
		if !visit(node) {
			break
		}
	}
}

// digamma is the derivative of logGamma. Moving the argument up first gives
// gonum's series, which stops early, all its digits.
func digamma(x float64) (value float64) {
	for ; x < 40; x++ {
		value -= 1 / x
	}
	return value + mathext.Digamma(x)
}

// logFactorial returns ln y! for a count. It is needed for every row in every round of a loop.
func logFactorial(y float64) float64 {
	if y < float64(len(smallLogFactorials)) {
		return smallLogFactorials[int(y)]
	}
	return logGamma(y + 1)
}

var smallLogFactorials = func() (table [256]float64) {
	for y := range table {
		table[y] = logGamma(float64(y) + 1)
	}
	return table
}()
