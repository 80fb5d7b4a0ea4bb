package forecast

import (
	"math"

	"example.com/covary/kernels"
)

// logNormal is a prior: the median of a parameter, and the standard deviation of its logarithm.
type logNormal struct{ median, spread float64 }

func (p logNormal) times(factor float64) logNormal { return logNormal{p.median * factor, p.spread} }

// priors are what one kind of series is like. Times are in the calendar's unit.
// Variances are known only relative to each other, so no prior depends on the
// units or the spread of the values. A variance of 0 leaves its term out.
type priors struct {
	noise logNormal
	// slope is the variance of a slope that lasts for ever.
	slope logNormal
	// bend is the variance of a slope that fades over bendLength.
	bend, bendLength logNormal
	// walk is the variance that the level gains in a unit of time. It returns to the trend over walkLength.
	walk, walkLength logNormal
	// memory is the variance of disturbances that fade over memoryLength steps.
	memory, memoryLength logNormal
	// season is the variance of a season, whose shape lasts for driftLength cycles.
	season, driftLength, decay logNormal
}

var typical = priors{
	noise: logNormal{1, 1.5},
	slope: logNormal{0.002, 2},
	bend:  logNormal{0.002, 2}, bendLength: logNormal{30, 0.7},
	walk: logNormal{0.1, 2}, walkLength: logNormal{60, 1},
	memory: logNormal{0.3, 1.5}, memoryLength: logNormal{2, 0.7},
	season: logNormal{0.7, 2.5}, driftLength: logNormal{50, 1}, decay: logNormal{1, 0.7},
}

var steady = typical.with(func(p *priors) {
	p.noise.spread, p.slope, p.bend, p.memory = 2.5, logNormal{0.001, 1}, logNormal{0.001, 1}, logNormal{}
	p.walk, p.walkLength = logNormal{0.1, 1}, logNormal{200, 1}
})

var bending = typical.with(func(p *priors) {
	p.slope, p.walk, p.bend, p.bendLength = logNormal{}, logNormal{}, logNormal{0.005, 2.5}, logNormal{100, 0.7}
	p.memory, p.memoryLength = logNormal{0.5, 2}, logNormal{5, 1}
})

var wandering = typical.with(func(p *priors) {
	p.slope, p.bend, p.walk, p.walkLength = logNormal{}, logNormal{}, logNormal{0.2, 2}, logNormal{200, 1}
})

func (p priors) with(change func(*priors)) priors {
	change(&p)
	return p
}

// role is what a term of the kernel stands for.
type role int

const (
	slopeRole role = iota
	bendRole
	walkRole
	memoryRole
	seasonRole
	shiftRole
	effectRole
)

func (r role) isTrend() bool { return r <= walkRole || r == shiftRole }

// termID tells a term from the others, in every model of a series.
type termID struct {
	role role
	key  float64 // a season's period, a shift's time or an effect's column
}

// term is a summand of the kernel, with the priors of its parameters.
type term struct {
	termID
	kernel kernels.Kernel // without its variance
	// size is the prior of variance/length^power. Unlike the variance, that is
	// what the data determine when the length is long. With no spread, the variance is fixed.
	size  logNormal
	power float64
	// shape has the priors of the kernel's free parameters, a length first.
	shape []logNormal
}

// terms returns the parts of a series that depend on time alone.
func (p priors) terms(c calendar, seasons []season) (terms []term) {
	unit := c.unit()
	perRow := unit / c.step // a row that covers more time averages more of the noise away
	all := []term{
		{termID: termID{role: slopeRole}, kernel: kernels.Linear((c.start + c.end) / 2), size: p.slope.times(1 / unit / unit)},
		{termID: termID{role: bendRole}, kernel: kernels.Matern32(), size: p.bend.times(1 / unit / unit / 3), power: 2, shape: []logNormal{p.bendLength.times(unit)}},
		{termID: termID{role: walkRole}, kernel: kernels.Matern12(), size: p.walk.times(1 / unit / 2), power: 1, shape: []logNormal{p.walkLength.times(unit)}},
		{termID: termID{role: memoryRole}, kernel: kernels.Matern12(), size: p.memory.times(math.Min(1, perRow)), shape: []logNormal{p.memoryLength.times(c.step)}},
	}
	for _, s := range seasons {
		cycle, _ := kernels.Fix(kernels.Seasonal(s.harmonics, 1, s.Period), "period") // it has one
		all = append(all, term{
			termID: termID{seasonRole, s.Period}, kernel: kernels.Product(kernels.Matern12(), cycle),
			size: p.season, shape: []logNormal{p.driftLength.times(s.Period), p.decay},
		})
	}
	for _, t := range all {
		if t.size.median > 0 {
			terms = append(terms, t)
		}
	}
	return terms
}
