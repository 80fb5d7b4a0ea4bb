package forecast

// variant is a kind of model to average over. They differ in what they make of
// a trend, which is what the past says least about.
type variant struct {
	priors
	isRelative bool    // on a scale such as the logarithm, unless the evidence is clearly against it
	weight     float64 // before any data
}

// variants are in the order in which a budget takes them. docs/forecasting.md
// says where their numbers came from.
var variants = []variant{
	{steady, false, 1.5},
	{typical, true, 1},
	{bending, false, 0.5},
	{wandering, true, 1},
	{straight, true, 0.5},
}

// typical has every term, and wide priors.
var typical = priors{
	noise: logNormal{1, 1.5},
	slope: logNormal{0.002, 2},
	bend:  logNormal{0.002, 2}, bendLength: logNormal{30, 0.7},
	walk: logNormal{0.1, 2}, walkLength: logNormal{60, 1},
	memory: logNormal{0.3, 1.5}, memoryLength: logNormal{2, 0.7},
	swing: logNormal{0.3, 3}, swingLength: logNormal{6, 1},
	season: logNormal{0.7, 2.5}, driftLength: logNormal{50, 1}, decay: logNormal{1, 0.7},
}

// steady holds the slope, the bend and the walk to their usual proportions.
var steady = typical.with(func(p *priors) {
	p.noise.spread, p.memory = 2.5, logNormal{}
	p.slope, p.bend = logNormal{0.001, 1}, logNormal{0.001, 1}
	p.walk, p.walkLength = logNormal{0.1, 1}, logNormal{200, 1}
})

// wandering has no slope, so it stays at the last level.
var wandering = typical.with(func(p *priors) {
	p.slope, p.bend, p.memory = logNormal{}, logNormal{}, logNormal{}
	p.walk, p.walkLength = logNormal{0.2, 2}, logNormal{300, 1}
})

// bending follows the latest slope, and levels off.
var bending = typical.with(func(p *priors) {
	p.slope, p.walk = logNormal{}, logNormal{}
	p.bend, p.bendLength = logNormal{0.005, 2.5}, logNormal{100, 0.7}
	p.memory, p.memoryLength = logNormal{0.5, 2}, logNormal{5, 1}
})

// straight returns to a line through the whole past.
var straight = typical.with(func(p *priors) {
	p.slope, p.bend, p.walk = logNormal{0.003, 2}, logNormal{}, logNormal{}
	p.memory, p.memoryLength = logNormal{1, 2}, logNormal{8, 1}
})

// accelerating keeps up the change in its slope. It only differs from the others years ahead.
var accelerating = steady.with(func(p *priors) {
	p.curve, p.bend = logNormal{1e-7, 2}, logNormal{}
})

// lined is for a few rows that lie on a line. The other priors would take so steep a slope for chance.
var lined = typical.with(func(p *priors) { p.slope = logNormal{30, 1} })

// counted is for the logarithm of a count's rate. Its variances are absolute, as no noise sets their scale.
var counted = priors{
	walk: logNormal{0.02, 1.2}, walkLength: logNormal{50, 0.5},
	season: logNormal{0.03, 2}, driftLength: logNormal{50, 1}, decay: logNormal{1, 0.7},
}

// burst and burstLength are the priors of short memory in finely sampled counts, such as daily sales.
var burst, burstLength = logNormal{0.05, 1.5}, logNormal{5, 1}

// These are the priors of [priors.changesOfShape], with lengths in cycles. A longer spell would only repeat the
// season's drift. They were chosen on earlier origins of hourly series, where a length of 1 did as well.
var steadyChangeLength, spellLength, spellDecay = logNormal{20, 1.5}, logNormal{2, 0.5}, logNormal{3, 0.7}

// spellShare is the variance of a spell over that of its season.
const spellShare = 0.3

// dying is counted with a slope. Only a fall gets one: the mean of an uncertain rise grows without limit.
var dying = counted.with(func(p *priors) { p.slope = logNormal{1e-3, 2} })

// lumpy is for amounts that are often 0. Their few other values could not hold a freer trend in check.
var lumpy = priors{
	noise: logNormal{1, 0.3},
	walk:  logNormal{0.01, 0.5}, walkLength: logNormal{20, 0.7},
	season: logNormal{0.1, 2}, driftLength: logNormal{50, 1}, decay: logNormal{1, 0.7},
}

// ownPriors returns those of the one model that stands for s, and whether it is the only one that suits.
func (s structure) ownPriors() (p priors, isOnly bool) {
	switch {
	case s.hasRate() && isDying(s.rows.Values):
		return dying, true
	case s.hasRate():
		return counted, true
	case s.isCensored() || s.isSparse:
		return lumpy, true
	}
	return typical, false
}

// countShape and countShapeSpread are the prior of the negative binomial's shape. Under a narrower one, lumps
// of demand pass for a level that swings wildly. Under a wider one, a long run of zeros says too little of the rate.
const countShape, countShapeSpread = 3, 1.5

// learnedShapeSpread takes the place of countShapeSpread once a collection has moved the median to its own lumps.
// It was chosen on earlier origins of car parts, among 0.6, 1 and 1.5; the least keeps the median from moving far enough.
const learnedShapeSpread = 1

func (p priors) with(change func(*priors)) priors {
	change(&p)
	return p
}
