package acquisition

import (
	"math"

	"example.com/covary/internal/bayesopt/surrogate"
	"example.com/covary/internal/numeric/special"
)

// logTerm is a logarithm, with its derivatives by the mean and standard deviation of a belief.
type logTerm struct {
	value float64
	by    surrogate.Normal
}

var logZero = logTerm{value: math.Inf(-1)}

// logShortfall returns ln E[max(0, t − f)]: the log expected improvement on t. The expectation is
// sd·(φ(z) + zΦ(z)), which cancels and then underflows as z falls; its logarithm
// still has a slope to climb (Ament et al., 2023).
func logShortfall(f surrogate.Normal, t float64) logTerm {
	if math.IsInf(t, -1) {
		return logZero
	}
	z := (t - f.Mean) / f.SD
	logCDF, hazard := special.LogNormalCDF(z)
	excess := z + hazard // E[z − Z | Z < z]
	if z < -10 {         // Laplace's continued fraction for the hazard, less its first term
		rest := -z
		for term := 20.0; term > 1; term-- {
			rest = -z + term/rest
		}
		excess = 1 / rest
	}
	scale := f.SD * excess
	return logTerm{logCDF + math.Log(scale), surrogate.Normal{Mean: -1 / scale, SD: hazard / scale}}
}

// logBelow returns ln P(f < t).
func logBelow(f surrogate.Normal, t float64) logTerm {
	if math.IsInf(t, 0) {
		return logTerm{value: min(t, 0)}
	}
	z := (t - f.Mean) / f.SD
	logCDF, hazard := special.LogNormalCDF(z)
	return logTerm{logCDF, surrogate.Normal{Mean: -hazard / f.SD, SD: -hazard * z / f.SD}}
}

// logBetween returns ln P(low < f < high). It works in the lower tail, where the digits are.
func logBetween(f surrogate.Normal, low, high float64) logTerm {
	if f.Mean >= low {
		return logDifference(logBelow(f, high), logBelow(f, low))
	}
	f.Mean = -f.Mean
	mirrored := logDifference(logBelow(f, -low), logBelow(f, -high))
	mirrored.by.Mean = -mirrored.by.Mean
	return mirrored
}

// logDifference returns ln(eᵃ − eᵇ).
func logDifference(a, b logTerm) logTerm {
	const negligible = -40
	if math.IsInf(b.value, -1) || b.value-a.value < negligible {
		return a
	}
	left := -math.Expm1(b.value - a.value)
	if !(left > 0) {
		return logZero
	}
	return logTerm{a.value + math.Log(left), surrogate.Normal{
		Mean: b.by.Mean + (a.by.Mean-b.by.Mean)/left,
		SD:   b.by.SD + (a.by.SD-b.by.SD)/left,
	}}
}
