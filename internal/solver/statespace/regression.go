package statespace

import (
	"context"
	"errors"
	"math"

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
	dynamic, static = m.withoutTerms(), m.withoutTerms()
	for _, t := range m.terms {
		if len(t.materns) == 0 && !t.walks {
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

// mostCancellation is how far a sum of squares may exceed what Woodbury's identity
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
	r.means = linalg.New(columns, size)
	err := errors.Join(
		linalg.MulAdd(ctx, whitened, 1, r.scores, linalg.Plain, r.root, linalg.Transposed),
		linalg.MulAdd(ctx, r.means, 1, whitened, linalg.Plain, r.root, linalg.Plain),
	)
	for a := range columns {
		row := r.summary.Quadratic.Row(a)
		for b := range row {
			row[b] -= vecmath.Dot(whitened.Row(a), whitened.Row(b))
		}
		if !(all.At(a, a) <= mostCancellation*row[a]) {
			return nil, errCancellation
		}
	}
	return r, err
}

// factorise sets root to L⁻¹·√Λ, for L·Lᵀ = I + √Λ·gram·√Λ, and adds ln det L·Lᵀ to the summary.
func (r *regression) factorise(ctx context.Context) error {
	size, rows := r.static.states, float64(len(r.filtered.times))
	deviations := make([]float64, size)
	vecmath.Sqrt(deviations, r.variances, 1)
	r.root = linalg.New(size, size)
	for i, deviation := range deviations {
		row := r.root.Row(i)[:i+1]
		vecmath.Mul(row, r.gram.Row(i)[:i+1], deviations[:i+1])
		vecmath.Scale(row, row, deviation)
		row[i]++
		if !(row[i] <= mostCancellation*rows) {
			return errCancellation
		}
	}
	if err := linalg.Cholesky(ctx, r.root); err != nil {
		return err
	}
	for i := range size {
		r.summary.LogDet += 2 * math.Log(r.root.At(i, i))
	}
	err := linalg.InvertLower(ctx, r.root)
	for i := range size {
		row := r.root.Row(i)
		clear(row[i+1:])
		vecmath.Mul(row, row, deviations)
	}
	return err
}

func (r *regression) Summary() solver.Summary { return r.summary }

// widen returns the combinations of [Y, Φ] that stand for mix: each of its rows
// less the fitted functions, and then the rows of R.
func (r *regression) widen(mix linalg.Matrix) linalg.Matrix {
	size, fitted := r.static.states, solver.Mixed(mix, r.means)
	wide := linalg.New(mix.Rows+size, mix.Cols+size)
	wide.View(0, 0, mix.Rows, mix.Cols).CopyFrom(mix)
	for i := range mix.Rows {
		vecmath.Scale(wide.Row(i)[mix.Cols:], fitted.Row(i), -1)
	}
	wide.View(mix.Rows, mix.Cols, size, size).CopyFrom(r.root)
	return wide
}

// smooth fills the residuals, by A⁻¹ = A₀⁻¹ − A₀⁻¹·Φ·Rᵀ·R·Φᵀ·A₀⁻¹.
func (r *regression) smooth(ctx context.Context) error {
	if r.smoothed {
		return nil
	}
	s := r.filtered
	columns, last := s.y.Dim, segments(len(s.times))-1
	identity := linalg.New(columns, columns)
	for c := range columns {
		identity.Set(c, c, 1)
	}
	wide := r.widen(identity)
	s.buffers.resize(len(s.times), columns)
	_, err := runPass(ctx, last+1, s.newMoments(wide.Rows), s.forgets(), func() segmentStep {
		pass := s.newMixedPass(ctx, wide)
		return func(fromEnd int, adjoint moments) error {
			if err := pass.smooth(last-fromEnd, adjoint, nil); err != nil {
				return err
			}
			// Over the rows of R, Σ solved² − diagonal is minus the diagonal of A⁻¹.
			ofRoot := residuals{pass.solved.View(columns, 0, r.static.states, len(pass.times)), pass.diagonal}
			vecmath.Scale(pass.diagonal, ofRoot.byNoise(), -2)
			s.buffers.store(&s.series, &pass.segment, pass.residuals)
			return nil
		}
	})
	r.smoothed = err == nil
	return err
}

func (r *regression) Solved(ctx context.Context) (linalg.Matrix, error) {
	err := r.smooth(ctx)
	return r.filtered.buffers.solved, err
}

func (r *regression) InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error) {
	err = r.smooth(ctx)
	return r.filtered.buffers.diagonal, nil, err
}
