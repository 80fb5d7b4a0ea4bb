package statespace

// smooth is kalman.smooth, written out. The tape is small here, so it holds the
// predicted moments, and the derivatives are taken from them directly.
func (s *unrolled[O]) smooth(x, adjoint moments, g *segment, sums *sensitivities) residuals {
	s.replay(x, g, true)
	var states O
	order, rows, columns := len(states), len(g.times), g.y.Dim
	n := s.unpack(adjoint)
	n00, n01, n11, n02, n12, n22 := n.a00, n.a01, n.a11, n.a02, n.a12, n.a22
	diffusion := s.variance * s.matern.diffusion() / 2
	var byVariance, byRate float64
	for i := rows - 1; i >= 0; i-- {
		p, precision, z, decay := &s.covs[i], s.precisions[i], s.gaps.z[i], s.gaps.decay[i]
		k0, k1, k2, half := p.a00*precision, p.a01*precision, p.a02*precision, z*z/2

		// Add the row to N. Here nk is N·gain.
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
		s.precisions[i] = diagonal

		// Add the row to each r, sum B = Σ r·rᵀ − N, and take r back across the gap.
		b00, b01, b11, b02, b12, b22 := -n00, -n01, -n11, -n02, -n12, -n22
		var shift float64 // the derivative by a step along the drift
		means, at := s.means[i*columns:][:len(s.vectors)], i
		for c := range s.vectors {
			r := &s.vectors[c]
			r0, r1, r2 := r[0], r[1], r[2]
			solved := s.errors.Data[at] * precision
			if order > 2 {
				solved -= k2 * r2
			}
			if order > 1 {
				solved -= k1 * r1
			}
			solved -= k0 * r0
			s.errors.Data[at] = solved
			at += s.errors.Stride
			r0 += solved
			r[0] = decay * r0
			if order > 1 {
				r[1] = decay * (r1 + z*r0)
			}
			if order > 2 {
				r[2] = decay * (r2 + z*r1 + half*r0)
			}
			if sums == nil {
				continue
			}
			m := &means[c]
			b00 += r0 * r0
			switch order {
			case 1:
				shift -= r0 * m[0]
			case 2:
				shift += r0*(m[1]-m[0]) - r1*m[1]
				b01, b11 = b01+r0*r1, b11+r1*r1
			case 3:
				shift += r0*(m[1]-m[0]) + r1*(m[2]-m[1]) - r2*m[2]
				b01, b11, b02, b12, b22 = b01+r0*r1, b11+r1*r1, b02+r0*r2, b12+r1*r2, b22+r2*r2
			}
		}

		// The variance acts through Q, and the rate through the drift of P and the diffusion.
		if sums != nil {
			q := &s.gaps.noiseShares[i]
			switch order {
			case 1:
				byVariance += b00 * q[0]
				shift += b00 * (diffusion - p.a00)
			case 2:
				byVariance += b00*q[0] + 2*(b01*q[1]+b11*q[2])
				shift += b00*(p.a01-p.a00) + b01*(p.a11-2*p.a01) + b11*(diffusion-p.a11)
			case 3:
				byVariance += b00*q[0] + 2*b01*q[1] + 4./3*((b02+b11)*q[2]+2*(b12*q[3]+b22*q[4]))
				shift += b00*(p.a01-p.a00) + b01*(p.a11+p.a02-2*p.a01) + b02*(p.a12-2*p.a02) +
					(b11*(p.a12-p.a11) + b12*(p.a22-2*p.a12) + b22*(diffusion-p.a22))
			}
			if z < forgotten {
				byRate += z * shift
			}
		}

		// Take N back across the gap.
		squared := decay * decay
		switch order {
		case 1:
			n00 *= squared
		case 2:
			right := n01 + z*n00
			n00, n01, n11 = squared*n00, squared*right, squared*(n11+z*(n01+right))
		case 3:
			u2, u1, u0, v0 := n22+z*n12+half*n02, n12+z*n11+half*n01, n02+z*n01+half*n00, n01+z*n00
			n11, n12, n22 = squared*(n11+z*(n01+v0)), squared*(u1+z*u0), squared*(u2+half*u0+z*u1)
			n00, n01, n02 = squared*n00, squared*v0, squared*u0
		}
	}
	s.pack(adjoint, symmetric{n00, n01, n11, n02, n12, n22})
	if sums != nil {
		sums.byVariance[0] += byVariance / 2
		sums.grad[s.matern.param] -= byRate / s.matern.length
	}
	return residuals{solved: s.errors, diagonal: s.precisions}
}
