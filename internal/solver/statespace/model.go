package statespace

import (
	"fmt"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/solver"
)

// term is a product of kernels. State i of channel b has the index
// first + i·channels + b, so that the transition works on whole slabs of rows.
type term struct {
	summand   int
	materns   []matern
	walks     bool // it has a brownian factor
	envelopes []envelope
	cycles    []cycle
	waves     []wave
	order     int // states per channel

	first, channels int
	variances       []float64 // of each channel
	matrixAt        int       // where its order×order matrices start in a step
	// prefixes[f] is the stationary covariance of the Matérn factors before f.
	prefixes [][]float64
}

func (t *term) size() int { return t.order * t.channels }

func (t *term) isStatic() bool { return len(t.materns) == 0 && !t.walks }

func (t *term) hasTunableEnvelope() bool {
	return slices.ContainsFunc(t.envelopes, func(e envelope) bool { return e.params > 0 })
}

// model is a kernel in state-space form.
type model struct {
	summands   []*tree.Node
	terms      []term
	states     int // with up to three at the end that stay zero, to fill the vector registers
	matrices   int // the numbers in one order×order matrix for each term
	params     int
	timeColumn int
}

// newModel returns the form of p's kernel, or says why the solver cannot take p.
func newModel(p solver.Problem, e expander) (*model, error) {
	return modelOf(tree.New(p.Kernel, p.X.Dim), p, e)
}

// modelOf is newModel, given the tree of p's kernel.
func modelOf(root *tree.Node, p solver.Problem, e expander) (*model, error) {
	timeColumn, err := findTimeColumn(root)
	if err != nil {
		return nil, err
	}
	m := &model{params: root.To, timeColumn: timeColumn, summands: root.Summands()}
	m.terms = make([]term, 0, len(m.summands))
	for i, summand := range m.summands {
		terms, err := e.multiply([]term{{summand: i, order: 1, waves: []wave{{share: 1, variance: 1}}}}, summand)
		if err != nil {
			return nil, err
		}
		for _, t := range terms {
			m.add(t)
		}
		if m.states > maxStates {
			return nil, errTooManyStates
		}
	}
	m.states = inFours(m.states)
	return m, m.admit(p)
}

// admit checks what new rows can change.
func (m *model) admit(p solver.Problem) error {
	if p.NoiseCov.Rows > 0 {
		return fmt.Errorf("%w: the state-space solver takes no noise covariance; give a variance per row, or use the dense solver",
			fault.ErrUnsupported)
	}
	numbers := m.footprint(p.X.Len, p.Y.Dim)
	sortedCopy := float64(p.X.Len) * float64(firstYColumn+p.Y.Dim+p.X.Dim)
	if 8*(numbers+sortedCopy) <= float64(p.Memory) {
		return nil
	}
	if !ascending(p.X.Column(m.timeColumn)) {
		numbers += sortedCopy
	}
	return p.Memory.Allow(numbers, fmt.Sprintf("the state-space solver with %d states on %d rows", m.states, p.X.Len),
		"use a kernel with fewer states, or the inducing solver")
}

func (m *model) withoutTerms() *model { return &model{params: m.params, timeColumn: m.timeColumn} }

// add takes a term as the expander leaves it.
func (m *model) add(t term) {
	t.waves, t.variances = fold(t.waves)
	t.channels = len(t.variances)
	covariance, order := []float64{1}, 1
	for _, factor := range t.materns {
		t.prefixes = append(t.prefixes, covariance)
		covariance = kronecker(covariance, order, stationary[factor.order], factor.order)
		order *= factor.order
	}
	m.place(t)
}

// place puts the states of a finished term after the others.
func (m *model) place(t term) {
	t.first, t.matrixAt = m.states, m.matrices
	m.terms = append(m.terms, t)
	m.states += t.size()
	m.matrices += t.order * t.order
}

// footprint returns the numbers that a solution may hold at once.
func (m *model) footprint(rows, columns int) float64 {
	width := float64(m.states + columns)
	checkpoints := 2 * float64(segments(rows)) * width * width // of both passes
	tape := segmentRows * (width*float64(8+m.params) + float64(2*m.matrices))
	results := float64(rows) * float64(2*columns+1) // the residuals, and those of regression.refine
	return checkpoints + tape + results
}

// isOneMatern reports whether the kernel is a multiple of one Matérn.
func (m *model) isOneMatern() bool {
	t := &m.terms[0]
	return len(m.terms) == 1 && len(t.materns) == 1 && len(t.cycles) == 0 && len(t.envelopes) == 0
}

// kronecker returns a⊗b, for matrices of the orders n and k.
func kronecker(a []float64, n int, b []float64, k int) []float64 {
	product := slices.Grow(slices.Clone(a), n*n*k*k)[:n*n*k*k]
	kroneckerInPlace(product, n, b, k)
	return product
}

// kroneckerInPlace replaces the n×n matrix at the start of a by a⊗b. Going
// backwards, it overwrites no entry before its last use.
func kroneckerInPlace(a []float64, n int, b []float64, k int) {
	at := n*n*k*k - 1
	for i := n - 1; i >= 0; i-- {
		for r := k - 1; r >= 0; r-- {
			for j := n - 1; j >= 0; j-- {
				entry := a[i*n+j]
				for c := k - 1; c >= 0; c-- {
					a[at] = entry * b[r*k+c]
					at--
				}
			}
		}
	}
}
