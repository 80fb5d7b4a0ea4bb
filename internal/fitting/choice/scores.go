package choice

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/kernels"
)

// effect is one category's part in an additive model.
type effect struct {
	codes  []float64
	counts []float64 // of each level
	levels []float64 // their effects
	// penalty is the ratio of the noise to the variance of the effects.
	penalty float64
}

// weight is what each row of a level with that many counts for in its effect. A rare level gets no
// effect: it would hold its rows' own errors, and hide them from leave-one-out.
func (e *effect) weight(rows float64) float64 {
	const fewest = 5
	if rows < fewest {
		return 0
	}
	return 1 / (rows + e.penalty)
}

// freedom is the number of levels whose effects the data settle, less their mean.
func (e *effect) freedom() (total float64) {
	for _, n := range e.counts {
		total += n * e.weight(n)
	}
	return total * (1 - 1/float64(len(e.counts)))
}

// refit fits the effects to what the other parts leave, and updates the residuals. It then re-estimates
// its penalty by MacKay's rule, under which a category that does not matter shrinks to nothing.
func (e *effect) refit(residuals []float64) {
	const mostPenalty = 1e9
	sums := make([]float64, len(e.levels))
	for i, code := range e.codes {
		residuals[i] += e.levels[int(code)]
		sums[int(code)] += residuals[i]
	}
	for level, sum := range sums {
		e.levels[level] = sum * e.weight(e.counts[level])
	}
	for i, code := range e.codes {
		residuals[i] -= e.levels[int(code)]
	}
	noise := floats.Dot(residuals, residuals) / float64(len(residuals))
	if penalty := noise * e.freedom() / floats.Dot(e.levels, e.levels); penalty > 0 {
		e.penalty = min(penalty, mostPenalty)
	}
}

// knots give each level its effect, in standard deviations over the rows, and a level never seen 0.
func (e *effect) knots() kernels.Knots {
	knots := kernels.Knots{From: []float64{-2, -1}, To: []float64{0, 0}}
	for level, score := range append(e.levels, 0, 0) {
		knots.From, knots.To = append(knots.From, float64(level)), append(knots.To, score)
	}
	return withSD(knots, e.codes, 1)
}

// levelEffects fits y by a line in each number and an effect for each level of each
// category, by backfitting. The effects put a category's levels in order, and say which are alike.
func levelEffects(y []float64, numbers, categories [][]float64) []*effect {
	const rounds, firstPenalty = 30, 10
	residuals := standardised(y)
	effects := make([]*effect, len(categories))
	for c, codes := range categories {
		count := int(floats.Max(codes)) + 1
		effects[c] = &effect{codes: codes, counts: make([]float64, count), levels: make([]float64, count), penalty: firstPenalty}
		for _, code := range codes {
			effects[c].counts[int(code)]++
		}
	}
	slopes, columns := make([]float64, len(numbers)), make([][]float64, len(numbers))
	for j, x := range numbers {
		columns[j] = standardised(x)
	}
	for range rounds {
		for j, x := range columns {
			change := (floats.Dot(x, residuals) - firstPenalty*slopes[j]) / (floats.Dot(x, x) + firstPenalty)
			floats.AddScaled(residuals, -change, x)
			slopes[j] += change
		}
		for _, e := range effects {
			e.refit(residuals)
			floats.AddConst(-stat.Mean(residuals, nil), residuals)
		}
	}
	return effects
}

func standardised(x []float64) []float64 {
	mean, sd := stat.MeanStdDev(x, nil)
	z := make([]float64, len(x))
	for i, v := range x {
		z[i] = (v - mean) / math.Max(sd, math.SmallestNonzeroFloat64)
	}
	return z
}
