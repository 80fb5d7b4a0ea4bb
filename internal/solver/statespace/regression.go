package statespace

import (
	"context"
	"errors"
	"math"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// regression evaluates a model whose static states are kept out of the filter, as
// in de Jong's augmented filter. Those states never change: they are the
// coefficients of known functions Φ, with prior variances Λ. So A = A₀ + Φ·Λ·Φᵀ.
// The small filter of A₀ takes Φ as more columns after Y, and Woodbury's identity
// does the rest with matrix products, in a fraction of the time.
type regression struct {
	filtered *solution // of A₀
	static   *model
	summary  solver.Summary

	variances []float64     // Λ
	gram      linalg.Matrix // Φᵀ·A₀⁻¹·Φ
	scores    linalg.Matrix // Yᵀ·A₀⁻¹·Φ
	root      linalg.Matrix // R, where Rᵀ·R is the coefficients' posterior covariance
	means     linalg.Matrix // their posterior means, in a row for each column of Y

	smoothed bool
}

// splitStatic returns the model without its static terms, and those alone. Both are
// nil unless what is left is one Matérn or nothing: the general filter gains nothing
// by trading states for columns.
func (m *model) splitStatic() (dynamic, static *model) {
	moving := 0
	for i := range m.terms {
		if !m.terms[i].isStatic() {
			moving++
		}
	}
	if moving > 1 {
		return nil, nil
	}
	dynamic, static = m.withoutTerms(), m.withoutTerms()
	for _, t := range m.terms {
		if t.isStatic() {
			static.place(t)
		} else {
			dynamic.place(t)
		}
	}
	if len(dynamic.terms) == 0 { // a Matérn of variance 0 leaves the noise alone
		dynamic.add(term{order: 1, materns: []matern{newMatern(1, 1, 0)}, waves: []wave{{}}})
	}
	if len(static.terms) == 0 || !dynamic.isOneMatern() {
		return nil, nil
	}
	dynamic.states = inFours(dynamic.states)
	return dynamic, static
}

// mostCancellation is how far a sum of squares may exceed what a subtraction
// leaves of it. Ten digits or so are then right.
const mostCancellation = 1e6

var errCancellation = errors.New("the static states are too well determined for Woodbury's identity")

// tryRegression returns nil if the model is not one for a regression, or if that
// fails. The filter on all the states is then the judge of what is wrong.
func tryRegression(ctx context.Context, p solver.Problem, m *model, rows series) *regression {
	dynamic, static := m.splitStatic()
	if static == nil {
		return nil
	}
	r, err := regress(ctx, newSolution(p, dynamic, rows), static)
	if err != nil {
		return nil
	}
	return r
}

// regress filters s, with the functions of the static model as more columns.
func regress(ctx context.Context, s *solution, static *model) (*regression, error) {
	columns, size := s.y.Dim, static.states
	s.addRegressors(static)
	if err := s.filterFrom(ctx, 0); err != nil {
		return nil, err
	}
	all := s.summary.Quadratic
	r := &regression{filtered: s, static: static, gram: all.View(columns, columns, size, size), scores: all.View(0, columns, columns, size)}
	for _, t := range static.terms {
		r.variances = append(r.variances, t.variances...)
	}
	r.summary = solver.Summary{LogDet: s.summary.LogDet, Quadratic: all.View(0, 0, columns, columns).Clone()}
	if err := r.factorise(ctx); err != nil {
		return nil, err
	}
	whitened := linalg.New(columns, size)
	if err := linalg.MulAdd(ctx, whitened, 1, r.scores, linalg.Plain, r.root, linalg.Transposed); err != nil {
		return nil, err
	}
	r.means = solver.Mixed(whitened, r.root)
	for a := range columns {
		for b := range columns {
			r.summary.Quadratic.Row(a)[b] -= vecmath.Dot(whitened.Row(a), whitened.Row(b))
		}
	}
	if !r.cancelsWithin(mostCancellation) {
		return r, r.refine(ctx)
	}
	return r, nil
}

// cancelsWithin reports whether YᵀA₀⁻¹Y is within a factor of YᵀA⁻¹Y in every column.
func (r *regression) cancelsWithin(factor float64) bool {
	for c := range r.means.Rows {
		if !(r.filtered.summary.Quadratic.At(c, c) <= factor*r.summary.Quadratic.At(c, c)) {
			return false
		}
	}
	return true
}

// refine takes YᵀA⁻¹Y again, as Eᵀ·A₀⁻¹·E + βᵀ·Λ⁻¹·β for the means β and E = Y − Φ·β.
// Nothing cancels there, and an error in β counts only by its square. It is needed
// when the functions all but make up a column of Y, as a season does a constant trend.
func (r *regression) refine(ctx context.Context) error {
	s, columns := r.filtered, r.means.Rows
	left, g := asRows(s.y).Clone(), s.newLoader()
	for first := 0; first < len(s.times); first += segmentRows {
		g.load(first)
		functions := g.columns.View(columns, 0, r.static.states, len(g.times))
		if err := linalg.MulAdd(ctx, left.View(0, first, columns, len(g.times)), -1, r.means, linalg.Plain, functions, linalg.Plain); err != nil {
			return err
		}
	}
	again := newSolution(s.problem, s.model, s.series)
	again.y = asColumns(left)
	if err := again.filterFrom(ctx, 0); err != nil {
		return err
	}
	r.summary.Quadratic = again.summary.Quadratic
	for j, variance := range r.variances {
		for a := 0; a < columns && variance > 0; a++ {
			for b := range columns {
				r.summary.Quadratic.Row(a)[b] += r.means.At(a, j) * r.means.At(b, j) / variance
			}
		}
	}
	if !r.cancelsWithin(mostCancellation * mostCancellation) {
		return errCancellation
	}
	return nil
}

// factorise sets root to L⁻¹·√Λ, for L·Lᵀ = I + √Λ·gram·√Λ, and adds ln det L·Lᵀ to the summary.
func (r *regression) factorise(ctx context.Context) error {
	size := r.static.states
	deviations, diagonal := make([]float64, size), make([]float64, size)
	vecmath.Sqrt(deviations, r.variances, 1)
	r.root = linalg.New(size, size)
	for i, deviation := range deviations {
		row := r.root.Row(i)[:i+1]
		vecmath.Mul(row, r.gram.Row(i)[:i+1], deviations[:i+1])
		vecmath.Scale(row, row, deviation)
		row[i]++
		diagonal[i] = row[i]
	}
	if err := linalg.Cholesky(ctx, r.root); err != nil {
		return err
	}
	for i := range size {
		r.summary.LogDet += 2 * math.Log(r.root.At(i, i))
	}
	if err := linalg.InvertLower(ctx, r.root); err != nil {
		return err
	}
	inflation := make([]float64, size)
	for i := range size {
		row := r.root.Row(i)
		clear(row[i+1:])
		vecmath.MulAdd(inflation, row, row)
		vecmath.Mul(row, row, deviations)
	}
	// These are the variance inflation factors, which are large if the functions are nearly collinear.
	vecmath.Mul(inflation, inflation, diagonal)
	if !(slices.Max(inflation) <= mostCancellation) {
		return errCancellation
	}
	return nil
}

func (r *regression) Summary() solver.Summary { return r.summary }
