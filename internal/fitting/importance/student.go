package importance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Normal is a Gaussian given by its principal axes.
type Normal struct {
	Mean []float64
	axes [][]float64 // orthonormal
	sds  []float64   // along each
}

// NewNormal returns the Gaussian with the given precision matrix. No direction
// may be much wider than the standard normal prior, so a flat or negative
// curvature does no harm.
func NewNormal(mean []float64, precision *mat.SymDense) Normal {
	return fromEigen(mean, precision, func(value float64) float64 { return 1 / math.Sqrt(max(value, 0.5)) })
}

func fromEigen(mean []float64, m *mat.SymDense, sd func(eigenvalue float64) float64) Normal {
	var eigen mat.EigenSym
	if !eigen.Factorize(m, true) {
		return standard(mean)
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	n := Normal{Mean: mean}
	for j, value := range eigen.Values(nil) {
		n.axes, n.sds = append(n.axes, mat.Col(nil, j, &vectors)), append(n.sds, sd(value))
	}
	return n
}

func standard(mean []float64) Normal {
	n := Normal{Mean: mean, sds: slices.Repeat([]float64{1}, len(mean))}
	for j := range mean {
		n.axes = append(n.axes, make([]float64, len(mean)))
		n.axes[j][j] = 1
	}
	return n
}

// LogVolume returns the logarithm of the Gaussian's integral over its peak height.
func (n Normal) LogVolume() (volume float64) {
	for _, sd := range n.sds {
		volume += math.Log(sd * math.Sqrt(2*math.Pi))
	}
	return volume
}

// Distance returns how many standard deviations z is from the mean.
func (n Normal) Distance(z []float64) (distance float64) {
	for j, axis := range n.axes {
		distance = math.Hypot(distance, (floats.Dot(axis, z)-floats.Dot(axis, n.Mean))/n.sds[j])
	}
	return distance
}

// student is a Student's t distribution with the shape of a Normal. Its heavy
// tails keep the importance weights bounded.
type student struct {
	Normal
	count int // of the samples drawn from it
}

const freedom = 6 // even, so that a χ² draw is a sum of exponentials

// at maps a point of the unit cube, with freedom/2 extra coordinates, to a draw.
func (s student) at(u []float64) []float64 {
	var chiSquare float64
	for _, v := range u[len(s.axes):] {
		chiSquare -= 2 * math.Log(v)
	}
	z := slices.Clone(s.Mean)
	for j, axis := range s.axes {
		floats.AddScaled(z, s.sds[j]*distuv.UnitNormal.Quantile(u[j])*math.Sqrt(freedom/chiSquare), axis)
	}
	return z
}

func (s student) logDensity(z []float64) float64 {
	dims, distance := float64(len(z)), s.Distance(z)
	above, _ := math.Lgamma((freedom + dims) / 2)
	below, _ := math.Lgamma(freedom / 2)
	return above - below - dims/2*math.Log(freedom/2) - s.LogVolume() - (freedom+dims)/2*math.Log1p(distance*distance/freedom)
}
