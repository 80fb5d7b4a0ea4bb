package likelihood

import (
	"math"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/predictive"
)

// count is the distribution of a count whose rate is log-normal.
type count struct {
	counting Counting
	logRate  predictive.Gaussian
}

func (count) Discrete() bool { return true }

func (c count) LogDensity(y float64) float64 {
	if !predictive.IsCount(y) || math.IsInf(y, 1) {
		return math.Inf(-1)
	}
	_, logMass := matchCount(c.counting, Outcome{y, 1}, c.logRate, &Row{}, nil)
	return logMass
}

func (c count) Z(y float64) float64 { return predictive.ZFromTails(c, y) }

func (c count) Value(z float64) float64 { return predictive.LeastCount(c, z, c.Guess(z)) }

// Guess is near Value.
func (c count) Guess(z float64) float64 {
	return math.Exp(c.logRate.Mean + z*math.Sqrt(c.logRate.Variance+math.Exp(-max(c.logRate.Mean, 0))))
}

// hugeCount is one beyond which neighbouring counts can hardly be told apart.
const hugeCount = 1e15

// Tails uses that a count is at most y if the log rate is below a random threshold,
// whose density at ln λ is (y + 1)·p(y + 1 given λ). It integrates over the
// narrower of the two, so that the other's distribution function is smooth.
func (c count) Tails(y float64) (atMost, above float64) {
	y = math.Floor(y)
	switch {
	case y < 0:
		return 0, 1
	case y > 1e300:
		return 1, 0
	case y > hugeCount: // only its ratio to the rate matters there, and its square may overflow
		c.logRate.Mean -= math.Log(y / hugeCount)
		y = hugeCount
	}
	sd := math.Sqrt(c.logRate.Variance)
	_, bend := c.counting.derivatives(y+1, y+1)
	thresholdSD := min(1/math.Sqrt(bend), 1)
	const lumpy = 2 // in the excess; the threshold's tail is then too long to follow to its end
	if sd < thresholdSD || c.counting.excess() > lumpy {
		return c.tailsOverRate(y, sd, thresholdSD)
	}
	g, at, centre := newGrid(0.45*min(thresholdSD, 0.8)), &nodes{}, math.Log(y+1)-c.logRate.Mean
	for edge := 1.0; edge > special.Negligible; {
		g.next(at)
		c.counting.changes(y+1, y+1, at)
		weights := at.logRatio[:]
		vecmath.Exp(weights, weights, 1)
		for j, weight := range weights {
			lower, upper := special.NormalTails((centre + at.offset[j]) / sd)
			atMost, above = atMost+weight*lower, above+weight*upper
		}
		edge = weights[len(weights)-1] + weights[len(weights)-2]
	}
	return atMost / (atMost + above), above / (atMost + above)
}

func (c count) tailsOverRate(y, sd, thresholdSD float64) (atMost, above float64) {
	step := 0.45 * max(min(1, thresholdSD/sd), 0.01)
	if sd < 0.1*thresholdSD {
		step = 1
	}
	special.Outward(func(node int) bool {
		z := float64(node) * step
		weight := math.Exp(-z * z / 2)
		lower, upper := c.counting.tails(y, math.Exp(min(c.logRate.Mean+z*sd, 700)))
		atMost += weight * lower
		above += weight * upper
		return weight > special.Negligible
	})
	return atMost / (atMost + above), above / (atMost + above)
}

// These are the counts above which gonum's incomplete gamma and beta functions lose digits.
// The series of the first stops before it converges.
const largePoisson, largeNegbin = 1e5, 1e6

// tailsByThreshold integrates the threshold's density (see Tails) on each side of the rate.
func tailsByThreshold(c Counting, y, rate float64) (atMost, above float64) {
	_, bend := c.derivatives(y+1, y+1)
	sd, at := 1/math.Sqrt(bend), math.Log(rate/(y+1))
	beyond := func(from, side float64) (sum float64) { // side leads away from the mode, at 0
		const deep, steepest = 40, 24 // falls of the log density: in all, and in one panel
		const mostPanels = 100
		first := c.fall(y+1, from)
		width, level := min(sd, 1), first
		for panel := 0; panel < mostPanels && level < first+deep && math.Exp(-first) > 0; panel++ {
			for c.fall(y+1, from+side*width) > level+steepest {
				width /= 2
			}
			for node, share := range &special.Legendre.Nodes {
				sum += width * special.Legendre.Weights[node] * math.Exp(-c.fall(y+1, from+side*width*share))
			}
			from += side * width
			width, level = 2*width, c.fall(y+1, from)
		}
		return sum
	}
	tail := beyond(at, math.Copysign(1, at)) / (beyond(0, 1) + beyond(0, -1))
	if at >= 0 {
		return tail, 1 - tail
	}
	return 1 - tail, tail
}
