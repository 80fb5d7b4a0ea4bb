package gp

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/observation"
	"example.com/covary/internal/observation/predictive"
)

// Total returns the distribution of the sum over the rows of x, as marginals of
// one point, whose index is 0. It counts the correlation between the rows.
// Interval and Quantile are for the sum of new observations, with their noise;
// LatentInterval is for the sum of the function.
//
// It forms no M×M matrix. Under [Dense] it takes O(N² + NM + M²) time, and under
// [StateSpace] O(N + M).
//
// With Gaussian noise on the plain scale it is exact. Otherwise it costs a Predict
// besides, the mean is exact, the rest comes from 8,000 to 50,000 draws, and
// there is no density.
func Total(ctx context.Context, p Predictor, x mat.Matrix, s *QuestionSettings) (*Marginals, error) {
	q, err := newQuestion(p, x, s)
	if err != nil {
		return nil, err
	}
	if q.X.Len == 0 {
		return &Marginals{Mean: []float64{0}, LatentVar: []float64{0}, ObservedVar: []float64{0}}, nil
	}
	var parts []weighted
	for _, member := range p.Members() {
		total, err := member.Posterior.inner.GaussianTotal(ctx, q)
		if err != nil {
			return nil, err
		}
		if total == nil {
			return drawTotal(ctx, p.Members(), q, cmp.Or(s, &QuestionSettings{}).Seed)
		}
		parts = append(parts, weighted{total, []float64{member.Weight}})
	}
	return newMarginals(parts, nil), nil
}

// drawTotal shares the draws out among the members, by weight.
func drawTotal(ctx context.Context, members []Member, q observation.Question, seed uint64) (*Marginals, error) {
	const mostDraws, mostValues = 50_000, 8000 * predictive.MostDrawnPoints
	draws := min(mostDraws, mostValues/min(q.X.Len, predictive.MostDrawnPoints))
	random := rand.New(rand.NewPCG(seed, 0))
	var drawn predictive.Drawn
	for at, count := range apportion(members, draws) {
		if err := members[at].Posterior.inner.DrawTotals(ctx, &drawn, q, members[at].Weight, count, random); err != nil {
			return nil, err
		}
	}
	return newMarginals([]weighted{{Predictions: drawn.Predictions()}}, nil), nil
}

// apportion shares out a count by weight, as systematic resampling does.
func apportion(members []Member, count int) []int {
	shares := make([]int, len(members))
	given, weight := 0, 0.0
	for at, member := range members {
		weight += member.Weight
		shares[at] = int(math.Round(weight*float64(count))) - given
		given += shares[at]
	}
	return shares
}
