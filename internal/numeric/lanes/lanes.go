// Package lanes solves several small positive definite systems at once. They
// are interleaved, one to a lane of the vector registers, because a single one
// is too short to fill them. A lane's results do not depend on the other lanes.
package lanes

import "math"

// Count is how many systems are solved together.
const Count = 8

// Number is one entry of each system.
type Number [Count]float64

// Lower is a lower triangle, packed row by row.
type Lower []Number

// Entries returns the length of a Lower with that many rows.
func Entries(rows int) int { return rows * (rows + 1) / 2 }

// Row returns row i, up to and including the diagonal.
func (l Lower) Row(i int) []Number { return l[Entries(i):][:i+1] }

// Cholesky turns the first rows of l into those of its Cholesky factor, with the
// reciprocals on the diagonal. It reports the lanes in which a pivot was lost
// to rounding; their factors are meaningless.
func (l Lower) Cholesky(rows int) (failed [Count]bool) {
	tolerance := float64(rows) * 0x1p-52
	for i := range rows {
		row := l.Row(i)
		squares := l.Forward(row[:i])
		for lane, entry := range &row[i] {
			pivot := entry - squares[lane]
			if !(pivot > tolerance*entry) {
				failed[lane], pivot = true, math.Inf(1)
			}
			row[i][lane] = 1 / math.Sqrt(pivot)
		}
	}
	return failed
}

// Forward replaces x by L⁻¹x, for the factor's first len(x) rows, and returns
// the squared length of the result.
func (l Lower) Forward(x []Number) (squares Number) {
	l = l[:Entries(len(x))]
	if useAssembly && len(x) > 0 {
		forwardSIMD(l, x, &squares)
		return squares
	}
	for i := range x {
		row := l.Row(i)
		for lane := 0; lane < Count; lane += 4 {
			s0, s1, s2, s3 := x[i][lane], x[i][lane+1], x[i][lane+2], x[i][lane+3]
			for j := range row[:i] {
				a, b := (*[4]float64)(row[j][lane:]), (*[4]float64)(x[j][lane:])
				s0, s1, s2, s3 = s0-a[0]*b[0], s1-a[1]*b[1], s2-a[2]*b[2], s3-a[3]*b[3]
			}
			x[i][lane], x[i][lane+1], x[i][lane+2], x[i][lane+3] = s0, s1, s2, s3
		}
		for lane := range Count {
			x[i][lane] *= row[i][lane]
			squares[lane] += x[i][lane] * x[i][lane]
		}
	}
	return squares
}

// Backward replaces x by L⁻ᵀx, for the factor's first len(x) rows.
func (l Lower) Backward(x []Number) {
	l = l[:Entries(len(x))]
	if useAssembly && len(x) > 0 {
		backwardSIMD(l, x)
		return
	}
	for i := len(x) - 1; i >= 0; i-- {
		row := l.Row(i)
		for lane := range Count {
			x[i][lane] *= row[i][lane]
		}
		for j := range row[:i] {
			for lane, v := range &x[i] {
				x[j][lane] -= row[j][lane] * v
			}
		}
	}
}
