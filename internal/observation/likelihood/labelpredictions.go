package likelihood

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/observation/scale"
)

// labels are the predictions of the Bernoulli likelihood.
type labels struct{ predictive.Beliefs }

// z returns the probit of the predicted probability at point i.
func (l labels) z(i int) float64 { return l.Mean[0][i] / math.Sqrt(1+l.Variance[0][i]) }

func (l labels) Moments(i int) (mean, latentVar, observedVar float64) {
	yes, no := special.NormalCDF(l.z(i)), special.NormalCDF(-l.z(i))
	return yes, l.Covariance(i, i, l.Variance[0][i]), yes * no
}

func (l labels) Observed(i int) predictive.Distribution {
	no, _ := special.LogNormalCDF(-l.z(i))
	yes, _ := special.LogNormalCDF(l.z(i))
	return predictive.Categorical(no, yes)
}

func (l labels) Latent(i int) predictive.Distribution {
	return predictive.Normal{Mean: l.Mean[0][i], SD: math.Sqrt(l.Variance[0][i]), Scale: scale.Probit}
}

func (labels) Function(_ int, f []float64) float64 { return special.NormalCDF(f[0]) }

// Covariance is that of Φ(fᵢ) and Φ(fⱼ): a bivariate normal probability less the
// product of its margins, by Sheppard's integral.
func (l labels) Covariance(i, j int, c float64) float64 {
	a, b := l.z(i), l.z(j)
	angle := math.Asin(c / math.Sqrt((1+l.Variance[0][i])*(1+l.Variance[0][j])))
	var sum float64
	for node, share := range special.Legendre.Nodes {
		sin := math.Sin(angle * share)
		sum += special.Legendre.Weights[node] * math.Exp(-(a*a+b*b-2*a*b*sin)/(2*(1-sin*sin)))
	}
	return sum * angle / (2 * math.Pi)
}

func (l labels) Expected(i int) float64 { return special.NormalCDF(l.z(i)) }

func (l labels) Sensitivities(dst []float64, i int) {
	dst[0] = distuv.UnitNormal.Prob(l.z(i)) / math.Sqrt(1+l.Variance[0][i])
}

// Slope gives the moments of φ(f)·f′. Weighting a Gaussian by φ(f)ᵖ is to observe
// f = 0 with the noise variance 1/p.
func (labels) Slope(_ int, lines []predictive.LocalLine) (mean, variance float64) {
	f := lines[0]
	weighted := func(p float64) (mass float64, slope predictive.Gaussian) {
		spread := 1 + p*f.Value.Variance
		mass = math.Pow(2*math.Pi, -p/2) * math.Exp(-p*f.Value.Mean*f.Value.Mean/spread/2) / math.Sqrt(spread)
		gain := p * f.Covariance / spread
		return mass, predictive.Gaussian{Mean: f.Slope.Mean - gain*f.Value.Mean, Variance: f.Slope.Variance - gain*f.Covariance}
	}
	mass, slope := weighted(1)
	mean = mass * slope.Mean
	mass, slope = weighted(2)
	return mean, max(0, mass*(slope.Mean*slope.Mean+slope.Variance)-mean*mean)
}

func (l labels) SumOf(points []int, _ int) predictive.SumSampler { return successes(l, points) }

// successes is SumOf for a response that is a probability.
func successes(r predictive.Response, points []int) predictive.SumSampler {
	equivalent := math.Round(equivalentCount(r, points))
	return func(expected float64, _ []float64, random *rand.Rand) float64 {
		trials := min(max(equivalent, math.Ceil(expected)), float64(len(points)))
		chance := expected / trials
		if !(chance > 0 && chance < 1) {
			return trials * min(max(chance, 0), 1)
		}
		return distuv.Binomial{N: trials, P: chance, Src: random}.Rand()
	}
}
