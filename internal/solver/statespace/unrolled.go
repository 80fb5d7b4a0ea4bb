package statespace

// unrolled holds the recursions for a multiple of one Matérn: the steps of kalman,
// written out so that the matrices stay in registers. The transition is decay·T,
// where T has ones on its diagonal, z above them, and z²/2 in its corner.
type unrolled[O ofOrder] struct {
	matern   matern
	variance float64
	gaps     gaps
	innovations
	vectors []vector    // m or r, for each column
	covs    []symmetric // the predicted covariance of each row
	means   []vector    // the predicted mean of each row and column
}

// The entries beyond the order stay zero.
type (
	vector    = [4]float64
	symmetric struct{ a00, a01, a11, a02, a12, a22 float64 }
)

// unpack returns the matrix of x, and puts its vectors in s.vectors.
func (s *unrolled[O]) unpack(x moments) symmetric {
	s.vectors = s.vectors[:0]
	for at := 16; at < len(x); at += 4 {
		s.vectors = append(s.vectors, vector(x[at:]))
	}
	return symmetric{x[0], x[1], x[5], x[2], x[6], x[10]}
}

func (s *unrolled[O]) pack(x moments, m symmetric) {
	copy(x, []float64{m.a00, m.a01, m.a02, 0, m.a01, m.a11, m.a12, 0, m.a02, m.a12, m.a22})
	for c := range s.vectors {
		copy(x[16+4*c:], s.vectors[c][:])
	}
}

func (s *unrolled[O]) filter(x moments, g *segment) (*innovations, int) {
	s.replay(x, g, false)
	highest := highestPrecision(s.variance, len(vector{}))
	for i, precision := range s.precisions {
		if !resolvable(precision, highest) {
			return &s.innovations, i
		}
	}
	return &s.innovations, -1
}

func (s *unrolled[O]) replay(x moments, g *segment, record bool) {
	var states O
	order, rows, columns := len(states), len(g.times), g.y.Dim
	s.gaps.discretize(s.matern, g.before, g.times)
	s.resize(rows, columns)
	if record {
		s.covs, s.means = sized(s.covs, rows), sized(s.means, rows*columns)
	}
	var prior [maxOrder][maxOrder]float64
	for at, v := range stationary[order] {
		prior[at/order][at%order] = s.variance * v
	}
	p := s.unpack(x)
	p00, p01, p11, p02, p12, p22 := p.a00, p.a01, p.a11, p.a02, p.a12, p.a22
	decays, noiseShares, noise, precisions := s.gaps.decay[:rows], s.gaps.noiseShares[:rows], g.noise[:rows], s.precisions[:rows]
	for i, z := range s.gaps.z[:rows] {
		decay, half, q := decays[i], z*z/2, &noiseShares[i]
		// The brackets keep short the chain from one row's division to the next's.
		switch d := decay * decay; order {
		case 1:
			p00 = d*p00 + prior[0][0]*q[0]
		case 2:
			dz := d * z
			p00 = (d*p00 + (2*dz*p01 + prior[0][0]*q[0])) + dz*z*p11
			p01, p11 = (d*p01+prior[0][1]*q[1])+dz*p11, d*p11+prior[1][1]*q[2]
		case 3:
			u0, u1, u2, v2 := p00+z*p01+half*p02, p01+z*p11+half*p12, p02+z*p12+half*p22, p12+z*p22
			p00 = (d*u0 + prior[0][0]*q[0]) + (d*z*u1 + d*half*u2)
			p01, p11 = d*(u1+z*u2)+prior[0][1]*q[1], d*(p11+z*(p12+v2))+prior[1][1]*q[2]
			p02, p12, p22 = d*u2+prior[0][2]*q[2], d*v2+prior[1][2]*q[3], d*p22+prior[2][2]*q[4]
		}
		if record {
			kept := &s.covs[i]
			kept.a00, kept.a01, kept.a11, kept.a02, kept.a12, kept.a22 = p00, p01, p11, p02, p12, p22
		}
		variance := p00 + noise[i]
		var k1, k2 float64
		if order > 1 {
			k1 = p01 / variance
			p01, p11 = k1*noise[i], p11-k1*p01
		}
		precisions[i] = 1 / variance
		k0 := p00 * precisions[i]
		p00 = k0 * noise[i]
		if order > 2 {
			k2 = p02 * precisions[i]
			p02, p12, p22 = k2*noise[i], p12-k1*p02, p22-k2*p02
		}
		for c := range s.vectors {
			m := &s.vectors[c]
			m0, m1, m2 := m[0], m[1], m[2]
			switch order {
			case 1:
				m0 *= decay
			case 2:
				m0, m1 = decay*(m0+z*m1), decay*m1
			case 3:
				m0, m1, m2 = decay*(m0+z*m1+half*m2), decay*(m1+z*m2), decay*m2
			}
			if record {
				kept := &s.means[i*columns+c]
				kept[0], kept[1], kept[2] = m0, m1, m2
			}
			innovation := g.y.Data[c*g.y.Stride+i] - m0
			s.errors.Data[c*s.errors.Stride+i] = innovation
			m[0] = m0 + k0*innovation
			if order > 1 {
				m[1] = m1 + k1*innovation
			}
			if order > 2 {
				m[2] = m2 + k2*innovation
			}
		}
	}
	s.pack(x, symmetric{p00, p01, p11, p02, p12, p22})
}
