package forecast

import "example.com/covary/gp"

// variant is a kind of model to average over. They differ in what they make of
// a trend, which is what the past says least about.
type variant struct {
	priors
	transform gp.Transform // unless the evidence is clearly for the other
	weight    float64      // before any data
}

// variants are in the order in which a budget takes them. docs/forecasting.md
// says where their numbers came from.
var variants = []variant{
	{steady, gp.NoTransform, 1.5},
	{wandering, gp.LogTransform, 1},
	{bending, gp.NoTransform, 0.5},
	{typical, gp.LogTransform, 1},
	{straight, gp.LogTransform, 0.5},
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

func (p priors) with(change func(*priors)) priors {
	change(&p)
	return p
}
