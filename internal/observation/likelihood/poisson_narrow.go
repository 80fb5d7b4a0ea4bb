package likelihood

import (
	"math"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/predictive"
)

// narrowTerms are those of ln Z beyond its variational bound: the cumulants, under the
// best Gaussian, of what that leaves of −rate. With t the Gaussian's variance and
// w = rate·t, each is coefficient·tⁱ·wʲ. Those of t⁴ are left out.
var narrowTerms = [...]struct {
	i, j        int
	coefficient float64
}{
	{1, 2, 1.0 / 12},
	{2, 2, 1.0 / 48}, {2, 3, -1.0 / 8}, {2, 4, 5.0 / 48},
	{3, 2, 1.0 / 240}, {3, 3, -17.0 / 144}, {3, 4, 77.0 / 144}, {3, 5, -73.0 / 96}, {3, 6, 97.0 / 288},
}

// matchNarrow is Match by a series, for a row whose f is well known, as most are in a long
// series or at large counts. It is good to about 10⁻⁸, and four times quicker than quadrature.
func matchNarrow(o Outcome, cavity predictive.Gaussian) (_ Site, logMass float64, ok bool) {
	// The limits of the series, and that on the rate times v beyond which the site would lose digits.
	const widest, mostSkewed, sharpest = 0.12, 0.012, 1e4
	v := cavity.Variance
	// The best Gaussian has the mean cavity + v·(y − rate), and rate is the expected one under it.
	prior := cavity.Mean
	if o.Exposure != 1 {
		prior += math.Log(o.Exposure)
	}
	logRate, rate, t := prior, math.Exp(prior), 0.0
	for round := 0; ; round++ {
		t = v / (1 + v*rate)
		if round == 8 || !(t < widest && rate*t*t < mostSkewed && v*rate < sharpest) {
			return Site{}, 0, false
		}
		miss, slope := prior+v*(o.Y-rate)+t/2-logRate, 1+rate*(v+t*t/2)
		move := miss * slope / (slope*slope + miss*(slope-1)/2) // Halley's method
		if !(math.Abs(move) < 0.9) {
			return Site{}, 0, false
		}
		odd, even := sinhCosh(move)
		logRate, rate = logRate+move, rate*(1+odd+even)
		if math.Abs(move) < 1e-4 {
			break
		}
	}
	t = v / (1 + v*rate)
	w, gap := rate*t, o.Y-rate
	ts, ws := [4]float64{1, t, t * t, t * t * t}, [7]float64{2: w * w, w * w * w, w * w * w * w}
	ws[5], ws[6] = ws[4]*w, ws[4]*ws[2]
	var sum, first, second float64 // the series, and its derivatives by the log rate
	for _, term := range &narrowTerms {
		value, degree := term.coefficient*ts[term.i]*ws[term.j], float64(term.i+term.j)
		growth := float64(term.j) - degree*w
		sum, first, second = sum+value, first+value*growth, second+value*(growth*growth-degree*w*(1-w))
	}
	// The log rate follows the cavity's mean with this slope and curvature.
	follows := 1 / (1 + v*rate + w*t/2)
	curves := -follows * follows * follows * (v*rate + w*t*(0.5-w))
	slope, bend := gap+first*follows, (rate-second*follows)*follows-first*curves
	bound := o.Y*(logRate-t/2) - rate - special.LogFactorial(o.Y) - v*gap*gap/2 + (w+math.Log(1/(1+v*rate)))/2
	return siteFromDerivatives(cavity, slope, bend), bound + sum, true
}
