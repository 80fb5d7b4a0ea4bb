package forecast

import (
	"cmp"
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
	// curve is the variance of a change in the slope that lasts for ever.
	curve logNormal
	// bend is the variance of a slope that fades over bendLength.
	bend, bendLength logNormal
	// walk is the variance that the level gains in a unit of time. It returns to the trend over walkLength.
	walk, walkLength logNormal
	// memory is the variance of disturbances that fade over memoryLength steps.
	memory, memoryLength logNormal
	// swing is like memory, but smooth. It is only for rows far finer than the unit of time.
	swing, swingLength logNormal
	// season is the variance of a season, whose shape lasts for driftLength cycles.
	season, driftLength, decay logNormal
}

// role is what a term of the kernel stands for.
type role int

const (
	levelRole role = iota
	slopeRole
	bendRole
	walkRole
	memoryRole
	seasonRole
	spellRole
	shiftRole
	effectRole
	noiseRole
)

// isSeasonal reports whether a term of that role is a part of a season, with the period as its key.
func (r role) isSeasonal() bool { return r == seasonRole || r == spellRole }

// termID tells a term from the others, in every model of a series.
type termID struct {
	role role
	key  float64 // a season's period (negated for its steady change), a shift's time or an effect's column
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
	// slope is the prior mean of the level or of an effect, which is 0 where its input is at the center.
	slope, center float64
}

// terms returns the parts of a series that depend on time alone.
func (p priors) terms(c calendar, seasons []season) (terms []term) {
	const finelySampled = 4
	unit := c.unit()
	if p.noise.median == 0 { // the level of yearly counts must outlast a row, or it is only more noise
		unit = max(unit, c.step)
	}
	perRow := unit / c.step // a row that covers more time averages more of the noise away
	line := kernels.Linear((c.start + c.end) / 2)
	all := []term{
		{termID: termID{role: slopeRole}, kernel: line, size: p.slope.times(1 / unit / unit)},
		{termID: termID{slopeRole, 2}, kernel: kernels.Product(line, line), size: p.curve.times(math.Pow(unit, -4))},
		{termID: termID{role: bendRole}, kernel: kernels.Matern32(), size: p.bend.times(1 / unit / unit / 3), power: 2, shape: []logNormal{p.bendLength.times(unit)}},
		{termID: termID{role: walkRole}, kernel: kernels.Matern12(), size: p.walk.times(1 / unit / 2), power: 1, shape: []logNormal{p.walkLength.times(unit)}},
		{termID: termID{role: memoryRole}, kernel: kernels.Matern12(), size: p.memory.times(perRow), shape: []logNormal{p.memoryLength.times(c.step)}},
	}
	switch memory := &all[len(all)-1]; {
	case perRow <= finelySampled:
	case p.noise.median == 0: // a count's variances do not depend on the step
		memory.size, memory.shape = burst, []logNormal{burstLength.times(c.step)}
	default: // such rows show short memory too well to leave it out
		memory.size = cmp.Or(p.memory, typical.memory).times(perRow)
		all = append(all, term{termID: termID{memoryRole, 1}, kernel: kernels.Matern32(), size: p.swing.times(perRow), shape: []logNormal{p.swingLength.times(c.step)}})
	}
	seasonFactor := 1.0
	if p.noise.median > 0 {
		seasonFactor = max(1, perRow)
	}
	for i, s := range seasons {
		size := p.season.times(seasonFactor)
		if s.Period == monthLength { // few series have one
			size = p.season.times(0.01)
		}
		cycle, _ := kernels.Fix(kernels.Seasonal(s.harmonics, 1, s.Period), "period") // it has one
		all = append(all, term{
			termID: termID{seasonRole, s.Period}, kernel: kernels.Product(kernels.Matern12(), cycle),
			size: size, shape: []logNormal{p.driftLength.times(s.Period), p.decay},
		})
		const many = 20
		if i == 0 && s.Period > many*c.step && c.span() > many*s.Period && s.Period != monthLength && s.Name != "yearly" {
			all = append(all, p.changesOfShape(s.Period, seasonFactor)...)
		}
	}
	for _, t := range all {
		if t.size.median > 0 {
			terms = append(terms, t)
		}
	}
	return terms
}

// changesOfShape returns the further terms of a season with many finely sampled cycles. They can show that its broad
// shape changes steadily, as that of a day does through the year, or for a few cycles only, as in a spell of hot weather.
func (p priors) changesOfShape(period, factor float64) []term {
	const harmonics = 4
	broad, _ := kernels.Fix(kernels.Seasonal(harmonics, 1, period), "period") // it has one
	return []term{{
		termID: termID{seasonRole, -period}, kernel: kernels.Product(kernels.Matern32(), broad),
		size: p.season.times(factor), shape: []logNormal{steadyChangeLength.times(period), p.decay},
	}, {
		termID: termID{spellRole, period}, kernel: kernels.Product(kernels.Matern12(), broad),
		size: p.season.times(spellShare * factor), shape: []logNormal{spellLength.times(period), spellDecay},
	}}
}
