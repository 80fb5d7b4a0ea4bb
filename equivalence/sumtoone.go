package equivalence

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// closedForm adds 1 − φ(x)ᵀS_N·S₀⁻¹c to the report, if some c gives cᵀφ = 1 at the
// data's inputs and the query points. Reach bounds Σₙ|e(x, xₙ)|, by which an error
// in cᵀφ grows, and sd is the largest latent one.
func (q query) closedForm(ctx context.Context, r *Report, reach, sd float64) error {
	m := len(q.mean)
	design := mat.NewDense(q.x.Len+q.rows, m, nil)
	if err := q.each(ctx, design.SetRow); err != nil {
		return err
	}
	if q.rows > 0 {
		err := query{q.Posterior, q.latest.x}.each(ctx, func(n int, phi []float64) { design.SetRow(q.x.Len+n, phi) })
		if err != nil {
			return err
		}
	}
	c, miss := combineToOne(design, q.prior.flat)
	r.SumsToOne = c != nil
	if c == nil {
		c, miss = combineToOne(design, constantColumn(design))
	}
	if c == nil {
		c, miss = combineToOne(design, indices(0, m))
	}
	if c == nil {
		return nil
	}
	root := q.priorRows.Slice(0, m, 0, m)
	var half mat.VecDense
	half.MulVec(root, mat.NewVecDense(m, c))
	pull := make([]float64, m)
	mat.NewVecDense(m, pull).MulVec(root.T(), &half)
	q.root.solveT(pull)
	r.ClosedForm = make([]float64, q.x.Len)
	r.Sums.Tolerance += miss*(1+reach) + roundoff*math.Sqrt(r.Condition)*sd*floats.Norm(pull, 2)
	return q.each(ctx, func(i int, phi []float64) {
		q.root.solveT(phi)
		r.ClosedForm[i] = 1 - floats.Dot(phi, pull)
	})
}

// constantColumn returns the index of the first bias, if there is one.
func constantColumn(design *mat.Dense) []int {
	_, m := design.Dims()
	for j := range m {
		if column := mat.Col(nil, j, design); column[0] != 0 && slices.Min(column) == slices.Max(column) {
			return []int{j}
		}
	}
	return nil
}

// combineToOne returns the c, zero outside the given columns, with design·c = 1, and
// by how much rounding makes it miss; or nil if there is none. It thus finds a bias
// that is spread over several functions, such as indicators or B-splines.
func combineToOne(design *mat.Dense, among []int) (c []float64, miss float64) {
	rows, m := design.Dims()
	if len(among) == 0 {
		return nil, 0
	}
	chosen := mat.NewDense(rows, len(among), nil)
	for j, column := range pick(design, among) {
		chosen.SetCol(j, column)
	}
	var svd mat.SVD
	if !svd.Factorize(chosen, mat.SVDThin) || svd.Rank(1e-6) == 0 {
		return nil, 0
	}
	var solution mat.VecDense
	svd.SolveVecTo(&solution, mat.NewVecDense(rows, slices.Repeat([]float64{1}, rows)), svd.Rank(1e-6))
	c = make([]float64, m)
	for j, index := range among {
		c[index] = solution.AtVec(j)
	}
	terms := make([]float64, m)
	for i := range rows {
		floats.MulTo(terms, design.RawRowView(i), c)
		miss = max(miss, math.Abs(floats.Sum(terms)-1)+roundoff*floats.Norm(terms, 1))
	}
	if !(miss <= 1e-12) {
		return nil, 0
	}
	return c, miss
}
