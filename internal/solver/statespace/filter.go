package statespace

import (
	"context"
	"math"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
)

// innovations are the errors of predicting each row of a segment from the rows before it.
type innovations struct {
	precisions []float64
	errors     linalg.Matrix // a row for each column of Y
	scratch    []float64
}

func (v *innovations) resize(rows, columns int) {
	v.precisions, v.errors = sized(v.precisions, rows), reshaped(v.errors, columns, rows)
}

// quadratic stores the lower triangle of the segment's share of YᵀA⁻¹Y. It overwrites the errors.
func (v *innovations) quadratic(ctx context.Context, dst linalg.Matrix) error {
	const worthAProduct = 12 // columns
	scratch := sized(v.scratch, len(v.precisions))
	v.scratch = scratch
	if dst.Rows < worthAProduct {
		for a := range dst.Rows {
			vecmath.Mul(scratch, v.errors.Row(a), v.precisions)
			for b := range a + 1 {
				dst.Set(a, b, vecmath.Dot(scratch, v.errors.Row(b)))
			}
		}
		return nil
	}
	vecmath.Sqrt(scratch, v.precisions, 1)
	for a := range dst.Rows {
		vecmath.Mul(v.errors.Row(a), v.errors.Row(a), scratch)
	}
	clear(dst.Data)
	return linalg.RankUpdate(ctx, dst, 1, v.errors, linalg.Plain)
}

// logDet returns the segment's share of ln det A.
func (v *innovations) logDet() float64 {
	// One logarithm serves the segment: the exponents add, and the mantissas,
	// each below 2, multiply without overflow.
	const mantissaBits, bias = 52, 1023
	product, exponent := 1.0, 0
	for _, precision := range v.precisions {
		bits := math.Float64bits(precision)
		exponent += int(bits>>mantissaBits) - bias
		product *= math.Float64frombits(bits&(1<<mantissaBits-1) | bias<<mantissaBits)
	}
	fraction, more := math.Frexp(product)
	return -math.Log(fraction) - float64(exponent+more)*math.Ln2
}

// highestPrecision returns the limit on an innovation's precision. A smaller
// variance than that could be rounding error in the state's covariance alone.
func highestPrecision(prior float64, states int) float64 {
	return 1 / (0x1p-50*float64(states)*prior + 0x1p-1000)
}

func resolvable(precision, highest float64) bool { return precision > 0x1p-1000 && precision < highest }

// recursions are the passes over a segment that an optimiser repeats.
type recursions interface {
	// filter moves x through the segment. It returns the innovations, and the
	// index of the first that is not resolvable, or -1.
	filter(x moments, g *segment) (v *innovations, failed int)
	// smooth moves x forward through the segment, and then the adjoint backward.
	// Unless sums is nil, it adds the segment's share to them. The caller may
	// overwrite the residuals, which last until the next call.
	smooth(x, adjoint moments, g *segment, sums *sensitivities) residuals
}

func (m *model) newRecursions() recursions {
	if !m.isOneMatern() {
		return m.newKalman()
	}
	switch t := &m.terms[0]; t.order {
	case 1:
		return &unrolled[[1]float64]{matern: t.materns[0], variance: t.variances[0]}
	case 2:
		return &unrolled[[2]float64]{matern: t.materns[0], variance: t.variances[0]}
	default:
		return &unrolled[[3]float64]{matern: t.materns[0], variance: t.variances[0]}
	}
}
