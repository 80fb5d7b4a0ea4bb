package equivalence

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// Approximation is the Gaussian that stands in for the posterior of the weights,
// when the targets are labels or counts.
type Approximation struct {
	// Posterior is that of a regression on the sites. It predicts f = wᵀφ(x), the link.
	Posterior *Posterior
	// LogEvidence approximates ln p(y). With flat weights it is the restricted one.
	LogEvidence float64
}

// Propagate runs expectation propagation on the weights of a probit regression,
// for gp.Bernoulli(), or of a Poisson regression, for gp.Poisson(). The result is
// that of r.Model() with the same Likelihood. Neither r nor d may have Gaussian
// noise. Each of a few dozen sweeps takes O(NM² + M³) time.
func (r Regression) Propagate(ctx context.Context, likelihood gp.Likelihood, d gp.Data) (*Approximation, error) {
	tilt, err := checkTargets(likelihood, d)
	if err != nil {
		return nil, err
	}
	if r.Noise != nil || len(d.NoiseVar) > 0 || given(d.NoiseCov) {
		return nil, fmt.Errorf("%w: labels and counts take no Gaussian noise; leave out Noise, NoiseVar and NoiseCov", fault.ErrModel)
	}
	s := newSites(likelihood, d)
	const mostSweeps, settled = 2000, 1e-10
	damping, previous := 0.7, math.Inf(1)
	for range mostSweeps {
		posterior, err := r.Condition(ctx, s.data)
		if err != nil {
			return nil, err
		}
		marginals, err := posterior.Predict(ctx, d.X)
		if err != nil {
			return nil, err
		}
		correction, miss := s.update(marginals, tilt, damping)
		if miss < settled {
			return &Approximation{posterior, posterior.Evidence().Log + correction}, nil
		}
		if math.IsNaN(miss) {
			break
		}
		if miss > previous { // updating all rows at once can oscillate
			damping = max(0.9*damping, 0.1)
		}
		previous = miss
	}
	return nil, fmt.Errorf("%w: expectation propagation does not settle, as when a weight with a flat prior separates the labels; "+
		"give the weights a narrower prior", fault.ErrData)
}

// checkTargets returns the likelihood's tilt, if d suits it.
func checkTargets(likelihood gp.Likelihood, d gp.Data) (tilt, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	tilt, rule, largest := tilt(tiltByProbit), "0 or 1", 1.0
	switch likelihood {
	case gp.Bernoulli():
		if len(d.Exposure) > 0 {
			return nil, fmt.Errorf("%w: an exposure multiplies the rate of a count, and this model is not of counts", fault.ErrModel)
		}
	case gp.Poisson():
		tilt, rule, largest = tiltByPoisson, "a count", math.Inf(1)
	default:
		return nil, fmt.Errorf("%w: weight space takes gp.Bernoulli() or gp.Poisson(); for another likelihood use gp with Regression.Model",
			fault.ErrUnsupported)
	}
	for i, y := range d.Y {
		if y < 0 || y > largest || y != math.Trunc(y) {
			return nil, fault.InRows(fault.ErrData, "y is %v in %v; it must be %s", y, fault.Row(i), rule)
		}
	}
	if i := slices.Index(d.Exposure, 0); i >= 0 {
		return nil, fault.InRows(fault.ErrData, "the exposure is 0 in %v; drop the row", fault.Row(i))
	}
	return tilt, nil
}

// sites stand in for the rows' likelihoods: each is a target with a noise variance.
type sites struct {
	y, exposure []float64
	data        gp.Data
}

func newSites(likelihood gp.Likelihood, d gp.Data) *sites {
	n := len(d.Y)
	s := &sites{y: d.Y, exposure: d.Exposure, data: gp.Data{X: d.X, Y: make([]float64, n), NoiseVar: make([]float64, n)}}
	if len(s.exposure) == 0 {
		s.exposure = slices.Repeat([]float64{1}, n)
	}
	for i, y := range d.Y {
		s.data.Y[i], s.data.NoiseVar[i] = 2*y-1, 2
		if likelihood == gp.Poisson() {
			s.data.Y[i], s.data.NoiseVar[i] = math.Log((y+0.5)/s.exposure[i]), 1/(y+0.5)
		}
	}
	return s
}

// update moves every site part of the way to where its marginal would match the
// tilted moments. It returns what the sites, as they were, add to their regression's
// log evidence, and the largest mismatch of the moments.
func (s *sites) update(marginals *gp.Marginals, tilt tilt, damping float64) (correction, miss float64) {
	const leastShare = 1e-12 // of the cavity's precision, for a site that says nothing
	for i, y := range s.y {
		site := normal{s.data.Y[i], s.data.NoiseVar[i]}
		marginal := normal{marginals.Mean[i], max(marginals.LatentVar[i], 1e-100)}
		var cavity normal
		cavity.variance = 1 / (1/marginal.variance - 1/site.variance)
		cavity.mean = marginal.mean + cavity.variance*(marginal.mean-site.mean)/site.variance
		if !(cavity.variance > 0 && cavity.variance < 1e8) {
			return 0, math.NaN()
		}
		tilted, logMass := tilt(cavity, y, s.exposure[i])
		correction += logMass - normal{cavity.mean, cavity.variance + site.variance}.logDensity(site.mean)
		miss = max(miss, math.Abs(tilted.mean-marginal.mean)/math.Sqrt(marginal.variance), math.Abs(tilted.variance/marginal.variance-1))

		precision := max(1/tilted.variance-1/cavity.variance, leastShare/cavity.variance)
		weighted := precision*tilted.mean + (tilted.mean-cavity.mean)/cavity.variance
		precision = damping*precision + (1-damping)/site.variance
		weighted = damping*weighted + (1-damping)*site.mean/site.variance
		s.data.Y[i], s.data.NoiseVar[i] = weighted/precision, 1/precision
	}
	return correction, miss
}
