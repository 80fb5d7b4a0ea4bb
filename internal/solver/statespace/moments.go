package statespace

import "example.com/covary/internal/numeric/vecmath"

// direction says whether a transition is applied as it is, or transposed.
type direction bool

const forward, backward direction = false, true

// transform multiplies data, read as order slabs of the given width, by the
// upper triangular matrix a or by its transpose.
func transform(data []float64, width int, a []float64, order int, way direction) {
	switch {
	case width >= 3*vectorFrom || order > maxOrder:
		transformSlabs(data, width, a, order, way)
	case order == 1:
		for x := range data[:width] {
			data[x] *= a[0]
		}
	case order == 2:
		// Read backwards, the transposed matrix is upper triangular too.
		u, v, a00, a01, a11 := data[:width], data[width:][:width], a[0], a[1], a[3]
		if way == backward {
			u, v, a00, a11 = v, u, a11, a00
		}
		for x := range width {
			u[x], v[x] = a00*u[x]+a01*v[x], a11*v[x]
		}
	default:
		u, v, w := data[:width], data[width:][:width], data[2*width:][:width]
		a00, a01, a02, a11, a12, a22 := a[0], a[1], a[2], a[4], a[5], a[8]
		if way == backward {
			u, w, a00, a01, a12, a22 = w, u, a22, a12, a01, a00
		}
		for x := range width {
			u[x], v[x], w[x] = a00*u[x]+a01*v[x]+a02*w[x], a11*v[x]+a12*w[x], a22*w[x]
		}
	}
}

func transformSlabs(data []float64, width int, a []float64, order int, way direction) {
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
// they are the adjoint, N and r, which says what the later rows add: given those
// rows too, the covariance is P − P·N·P and the means are m + P·r.
type moments []float64

func (m *model) newMoments(columns int) moments { return make(moments, m.states*(m.states+columns)) }

func (m *model) split(x moments) (matrix, vectors []float64) {
	return x[:m.states*m.states], x[m.states*m.states:]
}

// propagate applies the transition A of s to x: A·P·Aᵀ and A·m going forward,
// Aᵀ·N·A and Aᵀ·r going backward. The matrix stays exactly symmetric.
func (m *model) propagate(x moments, s *step, way direction) {
	n := m.states
	for k := range m.terms {
		t := &m.terms[k]
		if !s.moves(t) {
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

// propagateCross applies the transition of s to a matrix with a row for each
// state, of the given width, such as the states' covariance with something else.
func (m *model) propagateCross(cross []float64, width int, s *step) {
	for k := range m.terms {
		if t := &m.terms[k]; s.moves(t) {
			transform(cross[t.first*width:], t.channels*width, s.a[t.matrixAt:], t.order, forward)
		}
	}
}
