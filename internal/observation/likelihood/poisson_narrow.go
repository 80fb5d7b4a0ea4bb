package likelihood

import (
	"math"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/predictive"
)

// matchBlock goes by a series where f is well known, as it is in a long series or at large counts.
// That is good to about 10⁻⁸, and far quicker than quadrature. It takes each step for all rows
// before the next, so that the processor can overlap them.
func (p poisson) matchBlock(b *Block) (logMass float64) {
	// The limits of the series, and that on the rate times the cavity's variance beyond which a site would lose digits.
	const widest, mostSkewed, sharpest = 0.12, 0.012, 1e4
	// The best Gaussian has the mean cavity + v·(y − rate), and rate is the expected one under it.
	var prior, logRate, rate, move, narrowing [BlockRows]float64
	n := len(b.Outcomes)
	for i, o := range b.Outcomes {
		prior[i], move[i] = b.Cavities[i].Mean, 1
		if o.Exposure != 1 {
			prior[i] += math.Log(o.Exposure)
		}
	}
	logRate = prior
	const steps, settled = 4, 2e-3 // Halley's method leaves the cube of its last move
	for range steps {
		vecmath.Exp(rate[:n], logRate[:n], 1)
		moving := false
		for i, o := range b.Outcomes {
			if v := b.Cavities[i].Variance; math.Abs(move[i]) > settled {
				t := v / (1 + v*rate[i])
				miss, slope := prior[i]+v*(o.Y-rate[i])+t/2-logRate[i], 1+rate[i]*(v+t*t/2)
				move[i] = miss * slope / (slope*slope + miss*(slope-1)/2)
				logRate[i], moving = logRate[i]+move[i], moving || t < widest
			}
		}
		if !moving {
			break
		}
	}
	vecmath.Exp(rate[:n], logRate[:n], 1)
	r := &Row{Rough: b.Rough}
	for i, o := range b.Outcomes {
		v, term := b.Cavities[i].Variance, 0.0
		if t := v / (1 + v*rate[i]); math.Abs(move[i]) <= settled && t < widest && rate[i]*t*t < mostSkewed && v*rate[i] < sharpest && rate[i] > 0 {
			b.Sites[i], term = narrowSite(o.Y, b.Cavities[i], logRate[i], rate[i], t)
			narrowing[i] = v * rate[i]
		} else {
			r.Cavities, r.Sites = b.Cavities[i:i+1], b.Sites[i:i+1]
			term = p.Match(o, r)
		}
		logMass += term
	}
	vecmath.Log1p(narrowing[:n], narrowing[:n], 1)
	return logMass - vecmath.Sum(narrowing[:n])/2
}

// narrowSite returns the site, and ln Z without its term −½·ln(1 + v·rate), for the cavity's variance v.
//
// ln Z is its variational bound, plus the cumulants under the best Gaussian of what that leaves
// of −rate. With t the Gaussian's variance and w = rate·t, those are terms in tⁱ·wʲ, kept up to t³.
func narrowSite(y float64, cavity predictive.Gaussian, logRate, rate, t float64) (Site, float64) {
	v, w, gap := cavity.Variance, rate*t, y-rate
	// These are the sums of the series, with each term weighted by 1, j, j², i, i·j and i².
	p1, p2, p3 := w*w*t, w*w*t*t, w*w*t*t*t
	a1, a2, a3 := p1/12, p2*(1.0/48+w*(-1.0/8+w*(5.0/48))), p3*(1.0/240+w*(-17.0/144+w*(77.0/144+w*(-73.0/96+w*(97.0/288)))))
	b1, b2, b3 := p1/6, p2*(2.0/48+w*(-3.0/8+w*(20.0/48))), p3*(2.0/240+w*(-51.0/144+w*(308.0/144+w*(-365.0/96+w*(582.0/288)))))
	byJJ := p1/3 + p2*(4.0/48+w*(-9.0/8+w*(80.0/48))) + p3*(4.0/240+w*(-153.0/144+w*(1232.0/144+w*(-1825.0/96+w*(3492.0/288)))))
	sum, byJ, byI, byIJ, byII := a1+a2+a3, b1+b2+b3, a1+2*a2+3*a3, b1+2*b2+3*b3, a1+4*a2+9*a3
	// With the log rate, ln w rises by 1 − w and ln t falls by w.
	rest := 1 - w
	first := rest*byJ - w*byI
	second := rest*rest*byJJ - 2*rest*w*byIJ + w*w*byII - w*rest*(byI+byJ)
	// The log rate follows the cavity's mean with this slope and curvature.
	follows := 1 / (1 + v*rate + w*t/2)
	curves := -follows * follows * follows * (v*rate + w*t*(0.5-w))
	slope, bend := gap+first*follows, (rate-second*follows)*follows-first*curves
	bound := y*(logRate-t/2) - rate - special.LogFactorial(y) - v*gap*gap/2 + w/2
	return siteFromDerivatives(cavity, slope, bend), bound + sum
}
