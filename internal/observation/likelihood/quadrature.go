package likelihood

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
)

// nodes are some values of f around a centre, taken together so that their
// exponentials are computed by vector instructions.
type nodes struct {
	count          int
	offset, growth [2 * nodesEachWay]float64 // f less the centre, and exp(offset) − 1
	// How the log likelihood and its slope differ from those at the centre.
	logRatio, slope [2 * nodesEachWay]float64
}

// nodesEachWay are enough for the trapezoid rule on a bump that is nearly Gaussian.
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
	at.count = len(at.offset)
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

// narrowRule is the positive half of the Gauss–Hermite rule of eight nodes, for a standard
// normal. Its log weights are those for a plain integral, without the normal's density.
var narrowRule = func() (rule struct{ nodes, logWeights [4]float64 }) {
	var x, weights [8]float64
	quad.Hermite{}.FixedLocations(x[:], weights[:], math.Inf(-1), math.Inf(1))
	for j := range rule.nodes {
		rule.nodes[j] = math.Sqrt2 * math.Abs(x[j])
		rule.logWeights[j] = math.Log(math.Sqrt2*weights[j]) + x[j]*x[j]
	}
	return rule
}()

// placeHermite stores the nodes for a narrow bump of that mean and sd, alternately above and below.
func (at *nodes) placeHermite(mean, sd float64) {
	at.count = 2 * len(narrowRule.nodes)
	odd, even := sinhCosh(mean)
	shift := odd + even
	for j, z := range &narrowRule.nodes {
		odd, even := sinhCosh(sd * z)
		at.offset[2*j], at.offset[2*j+1] = mean+sd*z, mean-sd*z
		at.growth[2*j], at.growth[2*j+1] = shift+(1+shift)*(even+odd), shift+(1+shift)*(even-odd)
	}
}

// sinhCosh returns sinh x and cosh x − 1 by their series, for x of at most 0.9.
func sinhCosh(x float64) (odd, even float64) {
	s := x * x
	odd = x * (1 + s*(1.0/6+s*(1.0/120+s*(1.0/5040+s*(1.0/362880+s*(1.0/39916800))))))
	even = s * (1.0/2 + s*(1.0/24+s*(1.0/720+s*(1.0/40320+s*(1.0/3628800+s*(1.0/479001600))))))
	return odd, even
}

// A rough trapezoid rule takes steps this much longer, and stops at this share of the peak.
// It has two thirds of the nodes, and an error of about 10⁻⁷.
const roughStride, roughNegligible = 1.25, 1e-6
