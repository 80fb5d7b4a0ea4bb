package integral

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/kernels"
)

// distribution is as much of a prior as integration needs.
type distribution interface {
	CDF(value float64) float64
	Quantile(probability float64) float64
}

// uniform is flat in a parameter's coordinate: log-uniform for a positive one.
type uniform struct {
	domain hyper.Domain
	within hyper.Range
}

func (u uniform) CDF(v float64) float64 {
	below := hyper.Range{Low: u.within.Low, High: u.within.Clamp(v)}
	return u.domain.Width(below) / u.domain.Width(u.within)
}

func (u uniform) Quantile(p float64) float64 { return u.domain.Interpolate(u.within, p) }

func defaultPrior(p hyper.Param, stats *datastats.Summary) distribution {
	hasLow, hasHigh := p.UserBounds()
	median, sd := p.TypicalAt(0.5), max(1.5, p.Width(p.Typical)/3)
	switch {
	case hasLow && hasHigh:
		return uniform{p.Domain, p.Allowed}
	case p.Signed():
		return distuv.Normal{Mu: p.Allowed.Clamp(median), Sigma: p.Size / 2}
	case p.Noise:
		median, sd = stats.Variance/20, 3
	case p.Kind == kernels.Variance:
		sd = 2.5
	}
	return distuv.LogNormal{Mu: math.Log(p.Allowed.Clamp(median)), Sigma: sd}
}

// axis maps a standard normal coordinate to a parameter with its prior. Along
// it there are no bounds, and no direction is flat.
type axis struct {
	prior    distribution
	within   hyper.Range
	from, to float64 // the prior's CDF at the ends of within
}

// farthest is the limit on a coordinate; beyond it, probabilities round to 1.
const farthest = 7

func (a axis) value(z float64) float64 {
	p := distuv.UnitNormal.CDF(min(max(z, -farthest), farthest))
	return a.within.Clamp(a.prior.Quantile(min(a.from+p*(a.to-a.from), a.to)))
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

// priorAxes returns an axis for each free parameter, under the user's prior if it has one.
func priorAxes(space *hyper.Space) (axes []axis) {
	for _, i := range space.Free {
		p := space.Params[i]
		a := axis{prior: defaultPrior(p, space.Stats), within: p.Allowed}
		if p.Belief != nil {
			a.prior = p.Belief
		}
		a.from, a.to = a.prior.CDF(a.within.Low), a.prior.CDF(a.within.High)
		axes = append(axes, a)
	}
	return axes
}
