package lbfgs

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// pair is a step s and the change y in the gradient over it.
type pair struct{ s, y []float64 }

// inverseHessian is the BFGS approximation H that some pairs give.
type inverseHessian struct {
	pairs   []pair
	initial []float64 // the diagonal that the updates start from
}

// times returns H·v, by the two-loop recursion (Nocedal and Wright, algorithm 7.4).
func (h inverseHessian) times(v []float64) []float64 {
	v = slices.Clone(v)
	alphas := make([]float64, len(h.pairs))
	for i, p := range slices.Backward(h.pairs) {
		alphas[i] = floats.Dot(p.s, v) / floats.Dot(p.s, p.y)
		floats.AddScaled(v, -alphas[i], p.y)
	}
	floats.Mul(v, h.initial)
	for i, p := range h.pairs {
		beta := floats.Dot(p.y, v) / floats.Dot(p.s, p.y)
		floats.AddScaled(v, alphas[i]-beta, p.s)
	}
	return v
}

// initialInverse returns the diagonal inverse Hessian that the recursion starts
// from. A single number would not do: the curvature by the noise grows with the
// rows, and that by a length that hardly matters is near zero. This is the
// diagonal of the BFGS update (Gilbert and Lemaréchal, 1989, equation 4.9).
func initialInverse(pairs []pair) []float64 {
	first := pairs[0]
	diagonal := slices.Repeat([]float64{floats.Dot(first.s, first.y) / floats.Dot(first.y, first.y)}, len(first.s))
	for _, p := range pairs {
		var yHy, sBs float64
		for i, h := range diagonal {
			yHy += p.y[i] * p.y[i] * h
			sBs += p.s[i] * p.s[i] / h
		}
		sy := floats.Dot(p.s, p.y)
		for i, h := range diagonal {
			unseen := max(1-p.s[i]*p.s[i]/(h*sBs), 1e-12) // the share of the old curvature that s says nothing about
			diagonal[i] = sy / (yHy*unseen/h + p.y[i]*p.y[i])
		}
	}
	return diagonal
}

// scaled returns the history of a function that is factor times as large.
func scaled(history []pair, factor float64) []pair {
	var pairs []pair
	for _, p := range history {
		pairs = append(pairs, pair{p.s, floats.ScaleTo(make([]float64, len(p.y)), factor, p.y)})
	}
	return pairs
}
