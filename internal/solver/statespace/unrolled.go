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
			s.errors.Data[c*rows+i] = innovation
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

func (s *unrolled[O]) differentiate(x, adjoint moments, g *segment, sums *sensitivities) {
	s.replay(x, g, true)
	var states O
	order, rows, columns := len(states), len(g.times), g.y.Dim
	n := s.unpack(adjoint)
	n00, n01, n11, n02, n12, n22 := n.a00, n.a01, n.a11, n.a02, n.a12, n.a22
	diffusion := s.variance * s.matern.diffusion() / 2
	var byNoise, byVariance, byRate float64
	for i := rows - 1; i >= 0; i-- {
		p, precision, z, decay, q := &s.covs[i], s.precisions[i], s.gaps.z[i], s.gaps.decay[i], &s.gaps.noiseShares[i]
		k0, k1, k2, half := p.a00*precision, p.a01*precision, p.a02*precision, z*z/2
		var diagonal, nk0, nk1, nk2 float64
		switch order {
		case 1:
			nk0 = n00 * k0
			diagonal = precision + k0*nk0
		case 2:
			nk0, nk1 = n00*k0+n01*k1, n01*k0+n11*k1
			diagonal = precision + k0*nk0 + k1*nk1
		case 3:
			nk0, nk1, nk2 = n00*k0+n01*k1+n02*k2, n01*k0+n11*k1+n12*k2, n02*k0+n12*k1+n22*k2
			diagonal = precision + k0*nk0 + (k1*nk1 + k2*nk2)
		}
		n00, n01, n02 = n00-2*nk0+diagonal, n01-nk1, n02-nk2
		b00, b01, b11, b02, b12, b22 := -n00, -n01, -n11, -n02, -n12, -n22
		squares, drift := -diagonal, 0.0
		for c := range s.vectors {
			r, m := &s.vectors[c], &s.means[i*columns+c]
			r0, r1, r2 := r[0], r[1], r[2]
			solved := s.errors.Data[c*rows+i] * precision
			if order > 2 {
				solved -= k2 * r2
			}
			if order > 1 {
				solved -= k1 * r1
			}
			solved -= k0 * r0
			r0 += solved
			squares, drift, b00, r[0] = squares+solved*solved, drift+r0*(m[1]-m[0]), b00+r0*r0, decay*r0
			if order > 1 {
				drift, b01, b11, r[1] = drift+r1*(m[2]-m[1]), b01+r0*r1, b11+r1*r1, decay*(r1+z*r0)
			}
			if order > 2 {
				drift, b02, b12, b22, r[2] = drift-r2*m[2], b02+r0*r2, b12+r1*r2, b22+r2*r2, decay*(r2+z*r1+half*r0)
			}
		}
		// The variance acts through Q, and the rate through F·P and the diffusion.
		byNoise += squares
		sums.byRow[i] = squares / 2
		switch squared := decay * decay; order {
		case 1:
			byVariance += b00 * q[0]
			drift += b00 * (diffusion - p.a00)
			n00 *= squared
		case 2:
			byVariance += b00*q[0] + 2*(b01*q[1]+b11*q[2])
			drift += b00*(p.a01-p.a00) + b01*(p.a11-2*p.a01) + b11*(diffusion-p.a11)
			right := n01 + z*n00
			n00, n01, n11 = squared*n00, squared*right, squared*(n11+z*(n01+right))
		case 3:
			byVariance += b00*q[0] + 2*b01*q[1] + 4./3*((b02+b11)*q[2]+2*(b12*q[3]+b22*q[4]))
			drift += b00*(p.a01-p.a00) + b01*(p.a11+p.a02-2*p.a01) + b02*(p.a12-2*p.a02) +
				(b11*(p.a12-p.a11) + b12*(p.a22-2*p.a12) + b22*(diffusion-p.a22))
			u2, u1, u0, v0 := n22+z*n12+half*n02, n12+z*n11+half*n01, n02+z*n01+half*n00, n01+z*n00
			n11, n12, n22 = squared*(n11+z*(n01+v0)), squared*(u1+z*u0), squared*(u2+half*u0+z*u1)
			n00, n01, n02 = squared*n00, squared*v0, squared*u0
		}
		if z < forgotten {
			byRate += z * drift
		}
	}
	s.pack(adjoint, symmetric{n00, n01, n11, n02, n12, n22})
	sums.noise += byNoise / 2
	sums.terms[0].variances[0] += byVariance / 2
	sums.terms[0].rates[0] += byRate
}
