package neighbors

import (
	"context"
	"math"
	"math/rand/v2"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Linear implements solver.Solution.
func (s *solution) Linear() solver.Linear { return s }

// Slopes implements solver.Linear. A slope is regressed on the set of its point,
// so it is that of the prediction, which jumps a little where the set changes.
func (s *solution) Slopes(ctx context.Context, x points.Set, l solver.Slope) (solver.Prediction, error) {
	choose, err := s.around(ctx, x)
	if err != nil {
		return solver.Prediction{}, err
	}
	c := s.covarianceWith(solver.Query{X: x, Summand: solver.Whole})
	c.slope = &l
	y := s.problem.Y
	out := solver.Prediction{Means: linalg.New(x.Len, y.Dim), Variances: make([]float64, x.Len)}
	return out, c.regress(ctx, x.Len, choose, func(b *batch) {
		for _, r := range b.regressions {
			for column := range y.Dim {
				out.Means.Set(r.index, column, r.combine(y.Column(column)))
			}
			out.Variances[r.index] = r.variance
		}
	})
}

// fillSlope stores the covariances of a target that is a slope, whose members are all rows.
func (b *batch) fillSlope(lane int) {
	rows := b.gathered.Len - 1
	target, values := b.gathered.Slice(rows, rows+1), linalg.New(1, rows)
	// Neither call can fail, as the kernel has passed Slope.Check.
	_ = b.slope.Cross(values, b.problem.Kernel, target, b.gathered.Slice(0, rows))
	prior, _ := b.slope.Prior(b.problem.Kernel, target)
	b.store(lane, rows, append(values.Row(0), prior...))
}

// Total implements solver.Linear, under the covariance that Predict gives.
func (s *solution) Total(ctx context.Context, x points.Set, weights []float64) (solver.Prediction, error) {
	q := solver.Query{X: x, Detail: solver.Variances, Summand: solver.Whole}
	each, err := s.Predict(ctx, q)
	if err != nil {
		return solver.Prediction{}, err
	}
	links, err := s.chain(ctx, q)
	if err != nil {
		return solver.Prediction{}, err
	}
	chained, err := chainVariances(ctx, links)
	if err != nil {
		return solver.Prediction{}, err
	}
	means, scaled := linalg.New(1, each.Means.Cols), make([]float64, x.Len)
	for i, weight := range weights {
		vecmath.Axpy(means.Row(0), each.Means.Row(i), weight)
		if chained[i] > 0 && each.Variances[i] > 0 {
			scaled[i] = weight * math.Sqrt(each.Variances[i]/chained[i])
		}
	}
	return solver.Prediction{Means: means, Variances: []float64{varianceOfSum(links, scaled)}}, nil
}

// varianceOfSum returns the variance of a weighted sum of a chain's queries, and
// clears the weights. From the last link back, each passes its weight to its members.
func varianceOfSum(links []regression, weights []float64) (variance float64) {
	for i := len(links) - 1; i >= 0; i-- {
		r := &links[i]
		weight := weights[r.target]
		if weight == 0 {
			continue
		}
		weights[r.target] = 0
		variance += weight * weight * r.variance
		for j, member := range r.members {
			weights[member] += weight * r.coefficients[j]
		}
	}
	return variance
}

// chainVariances returns the variance of each query. That takes quadratic time,
// so for a long chain they are estimated from draws, whose errors average out in a total.
func chainVariances(ctx context.Context, links []regression) ([]float64, error) {
	const longestExact, draws = 5000, 400
	variances, values := make([]float64, len(links)), make([]float64, len(links))
	if len(links) <= longestExact {
		for rank := 0; rank < len(links) && ctx.Err() == nil; rank++ {
			values[links[rank].target] = 1
			variances[links[rank].target] = varianceOfSum(links[:rank+1], values)
		}
		return variances, ctx.Err()
	}
	random := rand.New(rand.NewPCG(1, 0))
	for draw := 0; draw < draws && ctx.Err() == nil; draw++ {
		drawChain(values, links, random)
		vecmath.MulAdd(variances, values, values)
	}
	vecmath.Scale(variances, variances, 1.0/draws)
	return variances, ctx.Err()
}
