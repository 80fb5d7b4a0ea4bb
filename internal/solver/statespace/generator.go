package statespace

// generator is a small linear change of one term's states, x → x + ε·G·x, that
// commutes with the transition. Every parameter but a variance acts through one:
//
//   - a Matérn's rate stretches each gap, which moves the states along their drift;
//   - a cycle's frequency turns each wave's pair of states, in proportion to each gap;
//   - an envelope scales the states, as one row sees them.
//
// Since G commutes with the transition, changing the states at one time is the
// same as changing h to h + ε·Gᵀ·h in all later rows, and undoing the change in all
// later process noise. So the derivative by ε, called the shift, is a running sum
// from the end, and the tape needs P·Gᵀ·h of each row but not P itself.
type generator struct {
	kind         generatorKind
	term, factor int     // the factor counts Matérns or cycles
	entries      []entry // of G; those in the rows that h reads come first
	observed     int     // how many those are

	// For a drift: the state that each follows, or −1, and the covariance that
	// the states gain in a unit of the factor's z.
	follows   []int
	diffusion []float64
}

type generatorKind int

const (
	drift generatorKind = iota
	rotation
	scaling
)

type entry struct {
	row, column int
	value       float64
}

func (m *model) generators() (all []generator) {
	for k := range m.terms {
		t := &m.terms[k]
		var own []generator
		for f := range t.materns {
			own = append(own, t.drift(f))
		}
		for f := range t.cycles {
			own = append(own, t.rotation(f))
		}
		if t.hasTunableEnvelope() {
			own = append(own, t.scaling())
		}
		for _, g := range own {
			g.term = k
			for g.observed < len(g.entries) && g.entries[g.observed].row < t.first+t.channels {
				g.observed++
			}
			all = append(all, g)
		}
	}
	return all
}

// state returns the index of state i of channel b.
func (t *term) state(i, b int) int { return t.first + i*t.channels + b }

// drift is x′ᵢ = xᵢ₊₁ − xᵢ in the states of one Matérn factor.
func (t *term) drift(factor int) generator {
	g := generator{kind: drift, factor: factor, diffusion: t.diffusion(factor)}
	stride, order := t.order, t.materns[factor].order
	for _, earlier := range t.materns[:factor+1] {
		stride /= earlier.order
	}
	for i := range t.order {
		next := i + stride
		if i/stride%order == order-1 {
			next = -1
		}
		g.follows = append(g.follows, next)
		for b := range t.channels {
			g.entries = append(g.entries, entry{t.state(i, b), t.state(i, b), -1})
			if next >= 0 {
				g.entries = append(g.entries, entry{t.state(i, b), t.state(next, b), 1})
			}
		}
	}
	return g
}

func (t *term) diffusion(driven int) []float64 {
	product, order := []float64{1}, 1
	for f, factor := range t.materns {
		next := stationary[factor.order]
		if f == driven {
			next = make([]float64, len(next))
			next[len(next)-1] = factor.diffusion()
		}
		product, order = kronecker(product, order, next, factor.order), order*factor.order
	}
	return product
}

// rotation advances one cycle by a radian, and so each wave by its harmonic.
func (t *term) rotation(cycle int) generator {
	g := generator{kind: rotation, factor: cycle}
	for i := range t.order {
		for _, w := range t.waves {
			if harmonic := float64(w.harmonics[cycle]); harmonic != 0 {
				cos, sin := t.state(i, w.channel), t.state(i, w.channel+1)
				g.entries = append(g.entries, entry{cos, sin, harmonic}, entry{sin, cos, -harmonic})
			}
		}
	}
	return g
}

// scaling is the identity. It acts on one row at a time, so it has no shift, and
// only the entries that h reads are needed.
func (t *term) scaling() generator {
	g := generator{kind: scaling}
	for b := range t.channels {
		g.entries = append(g.entries, entry{t.state(0, b), t.state(0, b), 1})
	}
	return g
}
