package basis

import (
	"cmp"
	"fmt"
	"math"

	"example.com/covary/internal/kernel/expr"
)

// Gaussian returns 1 and then count bumps exp(−(x − c)²/(2·width²)), with
// centres c evenly spaced from low to high (a single one is at low). It takes one
// column, in whose units low, high and width are; see [Radial] for more.
func Gaussian(count int, low, high, width float64) Basis {
	return named{spaced{"gaussian", count, low, high, width}, true}
}

// Sigmoid returns 1 and then count steps 1/(1 + exp(−(x − c)/width)), with
// centres c evenly spaced from low to high (a single one is at low). It takes one
// column, in whose units low, high and width are.
func Sigmoid(count int, low, high, width float64) Basis {
	return named{spaced{"sigmoid", count, low, high, width}, true}
}

// spaced is one shape repeated along a line.
type spaced struct {
	shape            string
	count            int
	low, high, width float64
}

func (s spaced) Len(int) int { return s.count }

func (s spaced) Eval(dst, x []float64) {
	offset, step, bump := x[0]-s.low, spacing(s.count, s.low, s.high), s.shape == "gaussian"
	for j := range s.count {
		z := (offset - float64(j)*step) / s.width
		if bump {
			dst[j] = math.Exp(-z * z / 2)
		} else {
			dst[j] = 1 / (1 + math.Exp(-z))
		}
	}
}

func spacing(count int, low, high float64) float64 { return (high - low) / float64(max(count-1, 1)) }

func (s spaced) Check(columns int) error {
	if !(s.low <= s.high && finite(s.high-s.low)) {
		return fmt.Errorf("%s basis: min is %v and max is %v; both must be finite, and min no more than max", s.shape, s.low, s.high)
	}
	return cmp.Or(
		checkCount(s.shape, "count", s.count, 1),
		checkPositive(s.shape, "width", s.width),
		checkOneColumn(s.shape, columns))
}

func (s spaced) call() expr.Node {
	return expr.NewCall(s.shape,
		setting("count", float64(s.count)), setting("min", s.low), setting("max", s.high), setting("width", s.width))
}
