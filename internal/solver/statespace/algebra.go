package statespace

import "example.com/covary/internal/vecmath"

// vectorFrom is the length from which a call to vecmath beats a loop in place.
const vectorFrom = 10

func dot(a, b []float64) (sum float64) {
	if len(a) >= vectorFrom {
		return vecmath.Dot(a, b)
	}
	b = b[:len(a)]
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func axpy(dst, x []float64, c float64) {
	if len(dst) >= vectorFrom {
		vecmath.Axpy(dst, x, c)
		return
	}
	x = x[:len(dst)]
	for i := range dst {
		dst[i] += c * x[i]
	}
}

// multiply stores the square matrix m times x in dst, or as many rows as dst has.
func multiply(dst, m, x []float64) {
	n := len(x)
	if n >= vectorFrom {
		for i := range dst {
			dst[i] = vecmath.Dot(x, m[i*n:][:n])
		}
		return
	}
	for i := range dst {
		row, sum := m[i*n:][:n], 0.0
		for j, v := range x {
			sum += v * row[j]
		}
		dst[i] = sum
	}
}

// subtractSquare takes x·xᵀ off m.
func subtractSquare(m, x []float64) {
	n := len(x)
	for i, v := range x {
		axpy(m[i*n:][:n], x, -v)
	}
}

// subtractBothWays takes x·yᵀ + y·xᵀ off m. The conversions forbid fusing, which
// would round the two triangles apart; the recursions never damp such a difference.
func subtractBothWays(m, x, y []float64) {
	n := len(x)
	y = y[:n]
	for i, xi := range x {
		row, yi := m[i*n:][:n], y[i]
		for j, xj := range x {
			row[j] -= float64(xi*y[j]) + float64(yi*xj)
		}
	}
}

// direction says whether a transition is applied as it is, or transposed.
type direction bool

const forward, backward direction = false, true

// transform multiplies data, read as order slabs of the given width, by the
// upper triangular matrix a or by its transpose.
func transform(data []float64, width int, a []float64, order int, way direction) {
	for k := range order {
		// Slab i takes from the slabs [low, high), which are still as they were.
		i, low, high, first, stride := k, k+1, order, k*order, 1
		if way == backward {
			i = order - 1 - k
			low, high, first, stride = 0, i, i, order
		}
		slab, own := data[i*width:][:width], a[i*order+i]
		if width >= vectorFrom {
			vecmath.Scale(slab, slab, own)
			for j := low; j < high; j++ {
				vecmath.Axpy(slab, data[j*width:][:width], a[first+j*stride])
			}
			continue
		}
		for x, v := range slab {
			v *= own
			for j := low; j < high; j++ {
				v += a[first+j*stride] * data[j*width+x]
			}
			slab[x] = v
		}
	}
}

// moments is a symmetric S×S matrix, followed by S numbers for each column of
// Y. Going forward they are the state's covariance P and means m. Going backward
// they are N and r, which say what the later rows add: with those rows the
// moments become P − P·N·P and m + P·r.
type moments []float64

func (m *model) newMoments(columns int) moments { return make(moments, m.states*(m.states+columns)) }

func (m *model) split(x moments) (matrix, vectors []float64) {
	return x[:m.states*m.states], x[m.states*m.states:]
}

// transport applies the transition A of s to x: A·P·Aᵀ and A·m going forward,
// Aᵀ·N·A and Aᵀ·r going backward. The matrix stays exactly symmetric.
func (m *model) transport(x moments, s *step, way direction) {
	n := m.states
	for k := range m.terms {
		t := &m.terms[k]
		if len(t.materns) == 0 {
			continue
		}
		a, end := s.a[t.matrixAt:], t.first+t.size()
		transform(x[t.first*n:], t.channels*n, a, t.order, way)
		for i := t.first; i < end; i++ {
			row := x[i*n:][:n]
			transform(row[t.first:], t.channels, a, t.order, way)
			for j, v := range row[:i] {
				x[j*n+i] = v
			}
			for j := end; j < n; j++ {
				x[j*n+i] = row[j]
			}
		}
		for at := n * n; at < len(x); at += n {
			transform(x[at+t.first:], t.channels, a, t.order, way)
		}
	}
}
