package equivalence

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// normal is a Gaussian distribution of one row's f.
type normal struct{ mean, variance float64 }

func (n normal) logDensity(f float64) float64 {
	return -(square(f-n.mean)/n.variance + math.Log(2*math.Pi*n.variance)) / 2
}

// tilt returns the mean and variance of cavity × likelihood, and the logarithm of its mass.
type tilt func(cavity normal, y, exposure float64) (tilted normal, logMass float64)

// tiltByProbit is equation 3.58 of Rasmussen and Williams.
func tiltByProbit(cavity normal, y, _ float64) (normal, float64) {
	sign, spread := 2*y-1, math.Sqrt(1+cavity.variance)
	z := sign * cavity.mean / spread
	mass := distuv.UnitNormal.CDF(z)
	ratio := distuv.UnitNormal.Prob(z) / mass
	return normal{
		mean:     cavity.mean + sign*cavity.variance*ratio/spread,
		variance: cavity.variance - square(cavity.variance/spread)*ratio*(z+ratio),
	}, math.Log(mass)
}

// tiltByPoisson uses the trapezoid rule, outwards from the mode until nothing is
// left. On a smooth integrand its error falls geometrically with the step.
func tiltByPoisson(cavity normal, y, exposure float64) (normal, float64) {
	mode := poissonMode(cavity, y, exposure)
	rate := exposure * math.Exp(mode)
	step := min(0.25, 1/math.Sqrt(rate+1/cavity.variance)/3)
	pull := y - (mode-cavity.mean)/cavity.variance
	mass, first, second := 1.0, 0.0, 0.0 // relative to the height at the mode
	for _, direction := range []float64{-step, step} {
		for offset, height := direction, 1.0; height > 1e-18; offset += direction {
			height = math.Exp(pull*offset - rate*math.Expm1(offset) - square(offset)/cavity.variance/2)
			mass += height
			first += height * offset
			second += height * square(offset)
		}
	}
	logFactorial, _ := math.Lgamma(y + 1)
	peak := y*(mode+math.Log(exposure)) - rate - logFactorial + cavity.logDensity(mode)
	return normal{mode + first/mass, second/mass - square(first/mass)}, peak + math.Log(mass*step)
}

// poissonMode is Newton's method, from a start above the mode. The derivative
// of the log density is concave, so from there it cannot overshoot.
func poissonMode(cavity normal, y, exposure float64) float64 {
	f := max(cavity.mean, math.Log(y/exposure))
	for range 1000 {
		rate := exposure * math.Exp(f)
		change := (y - rate - (f-cavity.mean)/cavity.variance) / (rate + 1/cavity.variance)
		f += change
		if !(math.Abs(change) > 1e-10) {
			break
		}
	}
	return f
}
