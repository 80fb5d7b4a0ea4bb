package observation

import (
	"math"

	"example.com/covary/internal/numeric/vecmath"
)

// nodes are some values of f around a centre, taken together so that their
// exponentials are computed by vector instructions.
type nodes struct {
	offset, growth [2 * nodesEachWay]float64 // f less the centre, and exp(offset) − 1
	// How the log likelihood and its slope differ from those at the centre.
	logRatio, slope [2 * nodesEachWay]float64
}

// nodesEachWay are enough for a bump that is nearly Gaussian.
const nodesEachWay = 10

// grid hands out evenly spaced nodes, ever further from the centre on both sides.
type grid struct {
	step         float64
	up, down     float64 // the growth of one step
	above, below float64 // the growth at the next node on each side
	used         int     // nodes on each side
}

func newGrid(step float64) grid {
	up := math.Expm1(step)
	down := -up / (1 + up)
	return grid{step: step, up: up, down: down, below: down}
}

// next stores the next nodes, alternately above and below.
func (g *grid) next(at *nodes) {
	const huge = 1e200
	above, below := g.above, g.below
	for j := range nodesEachWay {
		offset := float64(g.used+j) * g.step
		at.offset[2*j], at.offset[2*j+1] = offset, -offset-g.step
		at.growth[2*j], at.growth[2*j+1] = above, below
		if above < huge {
			above = above*(1+g.up) + g.up
		}
		below = below*(1+g.down) + g.down
	}
	g.above, g.below, g.used = above, below, g.used+nodesEachWay
}

// tilted is cavity × likelihood for a count, around a centre near its mode.
type tilted struct {
	centre, rate float64
	slope, bend  float64 // of the log likelihood there
}

// findCentre comes within a standard deviation of the mode, by Newton's method.
// It bisects where that would leave the bracket, or crawl down an exponential.
func findCentre(c counting, o outcome, cavity normal) (t tilted) {
	t.centre = cavity.mean
	var low, high float64
	for round := range 100 {
		t.rate = o.exposure * math.Exp(min(t.centre, 300))
		t.slope, t.bend = c.derivatives(o.y, t.rate)
		rise, bend := t.slope-(t.centre-cavity.mean)/cavity.variance, t.bend+1/cavity.variance
		move := rise / bend
		if move*rise < 0.5 && math.Abs(move) < 0.3 {
			break
		}
		if round == 0 { // the mode lies between those of the two factors
			own := math.Log((o.y + 0.5) / o.exposure)
			low, high = min(own, cavity.mean)-math.Log1p(cavity.variance)-1, max(own, cavity.mean)
		}
		if rise > 0 {
			low = t.centre
		} else {
			high = t.centre
		}
		t.centre += move
		if !(t.centre > low && t.centre < high) || math.Abs(move) > 0.9 {
			t.centre = low/2 + high/2
		}
	}
	return t
}

// matchCount is discrete.match for counts. It applies the trapezoid rule outward
// from the mode of cavity × likelihood, since at large counts that is far narrower
// than the cavity. It calls visit, unless that is nil, at each node.
//
// By Stein's lemma, the matching site is the regression line of the likelihood's
// slope on f. That needs no difference of two precisions, which would cancel.
func matchCount(c counting, o outcome, cavity normal, at *nodes, visit func(rate, weight float64)) (matched site, logMass float64) {
	if o.exposure == 0 {
		return site{center: cavity.mean}, 0
	}
	cavity.variance = max(cavity.variance, 1e-14)
	t := findCentre(c, o, cavity)
	fromCavity, precision := t.centre-cavity.mean, 1/cavity.variance
	// The step resolves both the bump and the turn that the likelihood takes within a unit of f.
	const perSD, perUnit, mostNodes = 0.85, 0.4, 40_000
	g := newGrid(1 / math.Sqrt((t.bend+precision)/(perSD*perSD)+1/(perUnit*perUnit)))
	var mass, sumF, sumFF, sumSlope, sumFSlope float64
	for edge := 1.0; edge > negligible && g.used < mostNodes; {
		g.next(at)
		c.changes(o.y, t.rate, at)
		weights := &at.logRatio
		for j, offset := range &at.offset {
			weights[j] -= offset * (fromCavity + offset/2) * precision
		}
		vecmath.Exp(weights[:], weights[:], 1)
		for j, weight := range weights {
			offset, slope := at.offset[j], weight*at.slope[j]
			mass += weight
			sumF += weight * offset
			sumFF += weight * offset * offset
			sumSlope += slope
			sumFSlope += slope * offset
		}
		for j := 0; visit != nil && j < len(weights); j++ {
			visit(t.rate*(1+at.growth[j]), weights[j])
		}
		edge = (weights[len(weights)-1] + weights[len(weights)-2]) / 100 // the next are smaller still
	}
	meanF, meanSlope := sumF/mass, sumSlope/mass
	matched = site{
		center: t.centre + meanF, slope: t.slope + meanSlope,
		precision: -(sumFSlope - sumF*meanSlope) / (sumFF - sumF*meanF),
	}
	logRate := t.centre
	if o.exposure != 1 {
		logRate += math.Log(o.exposure)
	}
	atCentre := c.logMass(o.y, t.rate, logRate) - fromCavity*fromCavity*precision/2
	return matched, atCentre + math.Log(mass*g.step*math.Sqrt(precision/(2*math.Pi)))
}
