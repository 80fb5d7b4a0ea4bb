package optimize

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// Prior is a proper distribution of one positive parameter, in its own units.
// gonum's distuv.LogNormal, Gamma, InverseGamma and Uniform are priors. A
// parameter's bounds cut its prior off.
//
// The default priors are independent and log-normal, within the range that
// [Fit] searches:
//
//   - a variance has its median where its summand has the variance of the
//     data, and the noise at a twentieth of that; their logarithms have
//     standard deviations 2.5 and 3;
//   - any other parameter has its median midway, on a log scale, across the range
//     that starts are drawn from (for a length, from the spacing of the rows to
//     twice their extent), and a third of that range, or at least 1.5, as the
//     standard deviation of its logarithm;
//   - a parameter with two bounds of the user's is log-uniform between them.
type Prior interface {
	CDF(value float64) float64
	Quantile(probability float64) float64
}

type logUniform struct{ interval }

func (u logUniform) CDF(v float64) float64      { return math.Log(u.clamp(v)/u.low) / u.logWidth() }
func (u logUniform) Quantile(p float64) float64 { return u.at(p) }

func (sp *space) defaultPrior(i int) Prior {
	p, r := sp.params[i], sp.roles[i]
	median, sd := r.typical.at(0.5), max(1.5, r.typical.logWidth()/3)
	switch {
	case p.Min > 0 && p.Max > 0:
		return logUniform{r.allowed}
	case i == sp.noise():
		median, sd = sp.survey.variance/20, 3
	case p.Kind == kernels.Variance:
		sd = 2.5
	}
	return distuv.LogNormal{Mu: math.Log(r.allowed.clamp(median)), Sigma: sd}
}

// axis maps a standard normal coordinate to a parameter with its prior. Along
// it there are no bounds, and no direction is flat.
type axis struct {
	prior    Prior
	within   interval
	from, to float64 // the prior's CDF at the ends of within
}

// farthest is the limit on a coordinate; beyond it, probabilities round to 1.
const farthest = 7

func (a axis) value(z float64) float64 {
	p := distuv.UnitNormal.CDF(min(max(z, -farthest), farthest))
	return a.within.clamp(a.prior.Quantile(min(a.from+p*(a.to-a.from), a.to)))
}

func (a axis) coordinate(value float64) float64 {
	p := (a.prior.CDF(value) - a.from) / (a.to - a.from)
	return min(max(distuv.UnitNormal.Quantile(min(max(p, 0), 1)), -farthest), farthest)
}

// slope returns the derivative of value.
func (a axis) slope(z float64) float64 {
	const step = 1e-3
	return (a.value(z+step) - a.value(z-step)) / (2 * step)
}

// axes returns one for each free parameter.
func (sp *space) axes(priors map[string]Prior) ([]axis, error) {
	var axes []axis
	for _, i := range sp.free {
		p := sp.params[i]
		a := axis{prior: sp.defaultPrior(i), within: sp.roles[i].allowed}
		if own := priors[p.Name]; own != nil {
			a.prior, a.within = own, allowedFor(p, interval{1e-300, 1e300})
		}
		if a.from, a.to = a.prior.CDF(a.within.low), a.prior.CDF(a.within.high); !(a.to-a.from > 1e-9) {
			return nil, fmt.Errorf("%w: the prior of %s has no mass on the values that it may take", gp.ErrModel, p.Name)
		}
		axes = append(axes, a)
	}
	return axes, nil
}

// checkPriors refuses a prior that names no parameter of any of the models.
func checkPriors(priors map[string]Prior, models ...gp.Model) error {
	var names []string
	for _, m := range models {
		for _, p := range m.Params() {
			names = append(names, p.Name)
		}
	}
	for name := range priors {
		if !slices.Contains(names, name) {
			return fmt.Errorf("%w: there is a prior for %q, which is not among the parameters %q", gp.ErrModel, name, names)
		}
	}
	return nil
}
