// Package acquisition says what an experiment at a point is worth, with the gradient.
package acquisition

import (
	"context"
	"math"
	"slices"

	"example.com/covary/internal/bayesopt/surrogate"
)

// Score turns the beliefs about the results at a point into its worth. It sets by to the derivatives by each belief.
type Score interface {
	Score(beliefs, by []surrogate.Normal) float64
}

// Function is a score as a function of the point, through a model of each result.
type Function struct {
	Models []surrogate.Predictor
	Score  Score
}

// Values returns the score of each point.
func (f Function) Values(ctx context.Context, points [][]float64) ([]float64, error) {
	all, err := surrogate.Beliefs(ctx, f.Models, points)
	if err != nil {
		return nil, err
	}
	values, by := make([]float64, len(points)), make([]surrogate.Normal, len(f.Models))
	for i, beliefs := range all {
		values[i] = f.Score.Score(beliefs, by)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Gradient returns the score of x, and its derivatives along the ordered axes.
func (f Function) Gradient(x []float64) (float64, []float64) {
	beliefs, by := make([]surrogate.Normal, len(f.Models)), make([]surrogate.Normal, len(f.Models))
	chains := make([]func([]float64, surrogate.Normal), len(f.Models))
	for m, model := range f.Models {
		beliefs[m], chains[m] = model.At(x)
	}
	value, gradient := f.Score.Score(beliefs, by), make([]float64, len(x))
	for m, chain := range chains {
		chain(gradient, by[m])
	}
	return value, gradient
}

// Limit says that the result of one model must lie between two values, which may be infinite.
type Limit struct {
	Model     int
	Low, High float64
	// Doubt multiplies the model's standard deviation.
	Doubt float64
}

// Limits scores a point by the log probability that it meets them all. The models are taken to be independent.
type Limits []Limit

// Score implements [Score].
func (limits Limits) Score(beliefs, by []surrogate.Normal) (total float64) {
	clear(by)
	for _, l := range limits {
		belief := beliefs[l.Model]
		belief.SD *= l.Doubt
		term := logBetween(belief, l.Low, l.High)
		total += term.value
		by[l.Model].Mean += term.by.Mean
		by[l.Model].SD += term.by.SD * l.Doubt
	}
	return total
}

// Chance returns the probability that all the limits are met.
func (limits Limits) Chance(beliefs []surrogate.Normal) float64 {
	return math.Exp(limits.Score(beliefs, make([]surrogate.Normal, len(beliefs))))
}

// Doubtful is a score of beliefs whose standard deviations are multiplied by a factor.
type Doubtful struct {
	Of     Score
	Factor float64
}

// Score implements [Score].
func (d Doubtful) Score(beliefs, by []surrogate.Normal) float64 {
	widened := slices.Clone(beliefs)
	for m := range widened {
		widened[m].SD *= d.Factor
	}
	value := d.Of.Score(widened, by)
	for m := range by {
		by[m].SD *= d.Factor
	}
	return value
}

// Expectation scores a point by the mean of the first model, the lower the better, where the limits are likely to be met.
type Expectation struct{ Limits Limits }

// Score implements [Score].
func (e Expectation) Score(beliefs, by []surrogate.Normal) float64 {
	// The penalty outweighs any gain in a standardised result, soon after the chance falls below likely.
	const likely, steepness = 0.9, 100
	lack := max(0, math.Log(likely)-e.Limits.Score(beliefs, by))
	for m := range by {
		by[m].Mean *= 2 * steepness * lack
		by[m].SD *= 2 * steepness * lack
	}
	by[0].Mean--
	return -beliefs[0].Mean - steepness*lack*lack
}
