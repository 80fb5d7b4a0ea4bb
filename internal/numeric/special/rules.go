package special

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
)

// Legendre is a Gauss–Legendre rule on [0, 1].
var Legendre = func() (rule struct{ Nodes, Weights [24]float64 }) {
	quad.Legendre{}.FixedLocations(rule.Nodes[:], rule.Weights[:], 0, 1)
	return rule
}()

// Hermite is a Gauss–Hermite rule for the standard normal distribution.
var Hermite = func() (rule struct{ Nodes, Weights [12]float64 }) {
	quad.Hermite{}.FixedLocations(rule.Nodes[:], rule.Weights[:], math.Inf(-1), math.Inf(1))
	floats.Scale(math.Sqrt2, rule.Nodes[:])
	floats.Scale(1/math.SqrtPi, rule.Weights[:])
	return rule
}()

// Negligible is the share of its peak at which an integrand is cut off.
const Negligible = 1e-12

// Outward visits the nodes 0, 1, 2, … and then −1, −2, …, each way for as long as
// visit returns true. On a smooth bump, the trapezoid rule over such nodes
// converges geometrically (Trefethen and Weideman, 2014).
func Outward(visit func(node int) bool) {
	const farthest = 20000
	for node := 0; node < farthest; node++ {
		if !visit(node) {
			break
		}
	}
	for node := -1; node > -farthest; node-- {
		if !visit(node) {
			break
		}
	}
}
