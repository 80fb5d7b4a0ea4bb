package basis

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
)

// Slope returns the derivatives of b's functions by one input column, counted
// from 0, as a basis of the same length. The named bases have them. A basis of
// your own has them if it has the method Slope(column int) (Basis, error); for
// any other, [Func] included, the error matches gp.ErrUnsupported.
func Slope(b Basis, column int) (Basis, error) {
	if err := Check(b, 0); err != nil {
		return nil, err
	}
	if column < 0 {
		return nil, fmt.Errorf("%w: there is no input column %d", fault.ErrData, column)
	}
	var slopes concatenation
	for _, part := range parts(b) {
		slope, err := slopeOfPart(part, column)
		if err != nil {
			return nil, err
		}
		slopes = append(slopes, slope)
	}
	return slopes, nil
}

func slopeOfPart(b Basis, column int) (Basis, error) {
	switch b := b.(type) {
	case named:
		if codes, ok := b.family.(indicators); ok && codes.column == column {
			return nil, fmt.Errorf("%w: the onehot basis reads this input as a category, which has no slope", fault.ErrUnsupported)
		}
		return namedSlope{b, column}, nil
	case interface{ Slope(int) (Basis, error) }:
		return b.Slope(column)
	}
	return nil, fmt.Errorf("%w: a basis of your own has no known slope; give it the method Slope(column int) (basis.Basis, error)",
		fault.ErrUnsupported)
}

// namedSlope is the derivative of a named basis by one column.
type namedSlope struct {
	of     named
	column int
}

func (s namedSlope) Len(columns int) int { return s.of.Len(columns) }

func (s namedSlope) Check(columns int) error {
	if columns > 0 && s.column >= columns {
		return fmt.Errorf("the slope is by column %d, but the %d input columns are counted from 0", s.column, columns)
	}
	return s.of.Check(columns)
}

func (s namedSlope) Eval(dst, x []float64) {
	if s.of.bias {
		dst[0], dst = 0, dst[1:]
	}
	s.of.slope(dst, x, s.column)
}

// slope applies the product rule to each step of Eval.
func (m monomials) slope(dst, x []float64, column int) {
	if m.degree < 1 {
		return
	}
	values := slices.Clone(dst)
	m.Eval(values, x)
	clear(dst)
	dst[column] = 1
	next := len(x)
	for degree := 1; degree < m.degree; degree++ {
		end := next
		for d, v := range x {
			for lower := end - multisets(len(x)-d, degree); lower < end; lower++ {
				dst[next] = v * dst[lower]
				if d == column {
					dst[next] += values[lower]
				}
				next++
			}
		}
	}
}

func (w waves) slope(dst, x []float64, _ int) {
	w.Eval(dst, x)
	for j := range w.harmonics {
		frequency := 2 * math.Pi * float64(j+1) / w.period
		dst[2*j], dst[2*j+1] = -frequency*dst[2*j+1], frequency*dst[2*j]
	}
}

func (b bumps) slope(dst, x []float64, column int) {
	b.Eval(dst, x)
	for j, center := range b.centers {
		dst[j] *= (center[column] - x[column]) / b.width / b.width
	}
}

func (s spaced) slope(dst, x []float64, _ int) {
	offset, step := x[0]-s.low, spacing(s.count, s.low, s.high)
	for j := range s.count {
		z := (offset - float64(j)*step) / s.width
		if s.shape == "gaussian" {
			dst[j] = -z * math.Exp(-z*z/2) / s.width
		} else {
			tail := math.Exp(-math.Abs(z))
			dst[j] = tail / (1 + tail) / (1 + tail) / s.width
		}
	}
}

func (indicators) slope(dst, _ []float64, _ int) { clear(dst) }

func (p picked) slope(dst, _ []float64, column int) {
	clear(dst)
	for j, own := range p {
		if own == column {
			dst[j] = 1
		}
	}
}
