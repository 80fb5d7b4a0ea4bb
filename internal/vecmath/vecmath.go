// Package vecmath applies arithmetic and elementary functions to whole slices.
//
// Elementwise routines run over len(dst) and allocate nothing, and dst may be
// the same slice as an input. An element's result does not depend on its place
// in the slice, so Gram matrices come out exactly symmetric.
package vecmath

import (
	"math"

	"example.com/covary/internal/points"
)

// Exp sets dst to exp(scale·x).
func Exp(dst, x []float64, scale float64) {
	for i := range dst {
		dst[i] = math.Exp(scale * x[i])
	}
}

// Log1p sets dst to ln(1 + scale·x), for scale·x ≥ 0.
func Log1p(dst, x []float64, scale float64) {
	for i := range dst {
		dst[i] = math.Log1p(scale * x[i])
	}
}

// Sqrt sets dst to √(scale·x).
func Sqrt(dst, x []float64, scale float64) {
	for i := range dst {
		dst[i] = math.Sqrt(scale * x[i])
	}
}

// SinCosPi sets sin and cos (which may be nil) to those of π·x/period.
func SinCosPi(sin, cos, x []float64, period float64) {
	for i := range sin {
		turns := math.RoundToEven(x[i] / period)
		s, c := math.Sincos(math.Pi * (math.FMA(-turns, period, x[i]) / period))
		if math.Mod(turns, 2) != 0 {
			s, c = -s, -c
		}
		sin[i] = s
		if cos != nil {
			cos[i] = c
		}
	}
}

// Add sets dst to a + b.
func Add(dst, a, b []float64) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// Mul sets dst to a·b.
func Mul(dst, a, b []float64) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// Div sets dst to a/b.
func Div(dst, a, b []float64) {
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

// Scale sets dst to c·x.
func Scale(dst, x []float64, c float64) {
	for i := range dst {
		dst[i] = c * x[i]
	}
}

// Quadratic sets dst to c0 + c1·x + c2·x².
func Quadratic(dst, x []float64, c0, c1, c2 float64) {
	for i := range dst {
		dst[i] = c0 + x[i]*(c1+x[i]*c2)
	}
}

// Clamp sets dst to x held within [low, high].
func Clamp(dst, x []float64, low, high float64) {
	for i := range dst {
		dst[i] = min(max(x[i], low), high)
	}
}

// Fill sets dst to c.
func Fill(dst []float64, c float64) {
	for i := range dst {
		dst[i] = c
	}
}

// Axpy adds c·x to dst.
func Axpy(dst, x []float64, c float64) {
	for i := range dst {
		dst[i] += c * x[i]
	}
}

// MulAdd adds a·b to dst.
func MulAdd(dst, a, b []float64) {
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// Sum returns Σ x.
func Sum(x []float64) (sum float64) {
	for _, v := range x {
		sum += v
	}
	return sum
}

// Dot returns Σ a·b over len(a).
func Dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// Differences sets dst[i·len(y)+j] to x[i] − y[j].
func Differences(dst, x, y []float64) {
	for i, u := range x {
		for j, v := range y {
			dst[i*len(y)+j] = u - v
		}
	}
}

// SquaredDistances sets dst[i·y.Len+j] to Σ_d ((x_id − y_jd)·scale[d])².
func SquaredDistances(dst []float64, x, y points.Set, scale []float64) {
	clear(dst[:x.Len*y.Len])
	for d, s := range scale {
		for i, u := range x.Column(d) {
			for j, v := range y.Column(d) {
				t := (u - v) * s
				dst[i*y.Len+j] += t * t
			}
		}
	}
}

// WeightedSquares adds Σ_ij w[i·y.Len+j]·((x_id − y_jd)·scale[d])² to sums[d].
func WeightedSquares(sums, w []float64, x, y points.Set, scale []float64) {
	for d, s := range scale {
		for i, u := range x.Column(d) {
			for j, v := range y.Column(d) {
				t := (u - v) * s
				sums[d] += w[i*y.Len+j] * t * t
			}
		}
	}
}
