package neighbors

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// chain returns the queries' regressions on the rows around them and on their
// nearest earlier queries, in maximin order (Katzfuss et al. 2020). Only the
// terms in the queries are kept, as the rows are known: what remains describes
// the function's deviation from its mean. Queries are counted from 0.
func (s *solution) chain(ctx context.Context, q solver.Query) ([]regression, error) {
	n, width := s.problem.X.Len, min(q.X.Len-1, max(s.solver.Count, leastQueries))
	task := fmt.Sprintf("the joint distribution of %d points", q.X.Len)
	if err := s.problem.Memory.Allow(float64(q.X.Len)*float64(2*width+16), task, "ask for fewer"); err != nil {
		return nil, err
	}
	around, err := s.around(ctx, q.X)
	if err != nil {
		return nil, err
	}
	ordered, err := newPyramid(ctx, s.layout.metric.place(q.X), false)
	if err != nil {
		return nil, err
	}
	earlier, err := ordered.earlier(ctx, width, false)
	if err != nil {
		return nil, err
	}
	choose := func(i int, s *searcher) (int32, []int32) {
		target, _ := around(int(earlier.targets[i]), s)
		for _, query := range earlier.of(i) {
			s.members = append(s.members, int32(n)+query)
		}
		return target, s.members
	}
	byQuery := make([]regression, q.X.Len)
	err = s.covarianceWith(q).regress(ctx, q.X.Len, choose, func(b *batch) {
		for _, r := range b.regressions {
			target, members := earlier.targets[r.index], earlier.of(r.index)
			coefficients := slices.Clone(r.coefficients[len(r.members)-len(members):])
			byQuery[target] = regression{target: target, members: members, coefficients: coefficients, variance: max(r.variance, 0)}
		}
	})
	links := make([]regression, q.X.Len)
	for rank, query := range ordered.rows {
		links[rank] = byQuery[query]
	}
	return links, err
}

// leastQueries is the fewest earlier queries that one is conditioned on.
const leastQueries = 30

// jointCovariance returns the covariance of the chain, scaled to have the given
// variances, which are those of each point on its own.
func (s *solution) jointCovariance(ctx context.Context, q solver.Query, variances []float64) (linalg.Matrix, error) {
	links, err := s.chain(ctx, q)
	if err != nil {
		return linalg.Matrix{}, err
	}
	covariance := linalg.New(q.X.Len, q.X.Len)
	for rank, r := range links {
		if err := ctx.Err(); err != nil {
			return covariance, err
		}
		row := covariance.Row(int(r.target))
		for j, member := range r.members {
			vecmath.Axpy(row, covariance.Row(int(member)), r.coefficients[j])
		}
		row[r.target] = r.variance + r.combine(row)
		for _, before := range links[:rank] {
			covariance.Set(int(before.target), int(r.target), row[before.target])
		}
	}
	scales := make([]float64, q.X.Len)
	for i, v := range variances {
		if chained := covariance.At(i, i); chained > 0 && v > 0 {
			scales[i] = math.Sqrt(v / chained)
		}
	}
	for i, scale := range scales {
		vecmath.Mul(covariance.Row(i), covariance.Row(i), scales)
		vecmath.Scale(covariance.Row(i), covariance.Row(i), scale)
	}
	return covariance, nil
}

// Sampler implements solver.Sampler. A draw takes O(Mm) time.
func (s *solution) Sampler(ctx context.Context, x points.Set) (func(dst []float64, random *rand.Rand), error) {
	links, err := s.chain(ctx, solver.Query{X: x, Summand: solver.Whole})
	return func(dst []float64, random *rand.Rand) { drawChain(dst, links, random) }, err
}

func drawChain(dst []float64, links []regression, random *rand.Rand) {
	for i := range links {
		r := &links[i]
		dst[r.target] = r.combine(dst) + math.Sqrt(r.variance)*random.NormFloat64()
	}
}
