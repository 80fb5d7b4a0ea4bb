package vecmath

import "math"

// expFloor is the argument below which Exp gives 0: about ln 1e-300. Stopping
// short of the subnormal numbers spares later arithmetic their slow path.
const expFloor = -691

// Exp sets dst to exp(scale·x), within 2 ulp. Results below about 1e-300 may be 0.
func Exp(dst, x []float64, scale float64) {
	x = x[:len(dst)]
	if useAssembly {
		expSIMD(dst, x, scale)
		return
	}
	for i, v := range x {
		if v *= scale; v < expFloor {
			dst[i] = 0
		} else {
			dst[i] = math.Exp(v)
		}
	}
}

// Log1p sets dst to ln(1 + scale·x), within 2 ulp, for scale·x ≥ 0.
func Log1p(dst, x []float64, scale float64) {
	x = x[:len(dst)]
	if useAssembly {
		log1pSIMD(dst, x, scale)
		return
	}
	for i, v := range x {
		dst[i] = math.Log1p(scale * v)
	}
}

// Sqrt sets dst to √(scale·x).
func Sqrt(dst, x []float64, scale float64) {
	x = x[:len(dst)]
	if useAssembly {
		sqrtSIMD(dst, x, scale)
		return
	}
	for i, v := range x {
		dst[i] = math.Sqrt(scale * v)
	}
}

// SinCosPi sets sin, and cos unless it is nil, to the sine and cosine of
// π·x/period. It reduces x by the period exactly, so a billion periods cost no
// digits. Beyond 1e30 periods the results are only a point on the unit circle.
func SinCosPi(sin, cos, x []float64, period float64) {
	x = x[:len(sin)]
	if cos == nil {
		cos = sin // the sine is stored last
	}
	cos = cos[:len(sin)]
	if useAssembly {
		sinCosSIMD(sin, cos, x, period)
		return
	}
	for i, v := range x {
		v = math.FMA(-math.RoundToEven(v/(2*period)), 2*period, v)
		quarters := math.RoundToEven(v / (period / 2))
		s, c := math.Sincos(math.Pi * (math.FMA(-quarters, period/2, v) / period))
		if int64(quarters)&1 != 0 {
			s, c = c, -s
		}
		if int64(quarters)&2 != 0 {
			s, c = -s, -c
		}
		cos[i], sin[i] = c, s
	}
}
