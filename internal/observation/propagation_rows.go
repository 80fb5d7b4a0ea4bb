package observation

import (
	"context"
	"slices"
	"sync"

	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/predictive"
)

// match stores the new sites, and completes the evidence: each row adds
// ln Zᵢ − ln N(site's mean; cavity's mean, sum of their variances).
func (e *propagation) match(ctx context.Context, state, next []float64) (float64, error) {
	now, after := e.sites(state), e.sites(next)
	return e.sumOverBlocks(ctx, now, func(b *likelihood.Block, from int) float64 {
		term, functions := b.Match(e.likelihood), len(now)
		for j := range b.Outcomes {
			i, cavities, matched := from+j, b.Cavities[j*functions:][:functions], b.Sites[j*functions:]
			drift := e.commonDrift(cavities, i)
			for k := range after {
				matched[k].Center -= drift
				after[k].set(i, matched[k], cavities[k], e.missing(i))
			}
		}
		for _, held := range e.heldOut {
			term -= logPredictive(held.Residual[from:][:len(b.Outcomes)], held.Precision[from:][:len(b.Outcomes)])
		}
		return term
	})
}

// commonDrift is the average of the classes' posterior means in row i. The labels
// say nothing of it, and at the fixed point it is zero, but the sites would let
// go of it only slowly.
func (e *propagation) commonDrift(cavities []predictive.Gaussian, i int) (mean float64) {
	if len(cavities) == 1 {
		return 0
	}
	for k, held := range e.heldOut {
		variance := cavities[k].Variance - e.missing(i)
		mean += cavities[k].Mean + variance*held.Precision[i]*held.Residual[i]
	}
	return mean / float64(len(cavities))
}

// missing returns the variance that the solver leaves out in row i. The functions share it, as they do their kernel.
func (e *propagation) missing(i int) float64 {
	if missing := e.heldOut[0].Missing; missing != nil {
		return missing[i]
	}
	return 0
}

// blocks keeps their storage from one round to the next.
var blocks = sync.Pool{New: func() any { return new(likelihood.Block) }}

// sumOverBlocks adds up term on all cores, over blocks that hold the rows' cavities.
func (e *propagation) sumOverBlocks(ctx context.Context, all []sites, term func(b *likelihood.Block, from int) float64) (float64, error) {
	n, functions := e.rows.X.Len, len(all)
	sums := make([]float64, (n+likelihood.BlockRows-1)/likelihood.BlockRows)
	err := parallel.For(ctx, len(sums), func(_ context.Context, task int) error {
		from := task * likelihood.BlockRows
		b, rows := blocks.Get().(*likelihood.Block), min(likelihood.BlockRows, n-from)
		defer blocks.Put(b)
		size := rows * functions
		b.Outcomes, b.Cavities, b.Sites, b.Rough = b.Outcomes[:0], slices.Grow(b.Cavities[:0], size)[:size], slices.Grow(b.Sites[:0], size)[:size], e.rough
		for i := from; i < from+rows; i++ {
			b.Outcomes = append(b.Outcomes, likelihood.Outcome{Y: e.rows.Y[i], Exposure: predictive.ExposureAt(e.rows.Exposure, i)})
		}
		for k, held := range e.heldOut {
			for j := range rows {
				i := from + j
				change, variance := all[k].at(i)
				b.Cavities[j*functions+k] = predictive.Gaussian{
					Mean:     e.guess.Y[i] + (change - held.Residual[i]),
					Variance: max(1/held.Precision[i]-variance, 0) + e.missing(i),
				}
			}
		}
		sums[task] = term(b, from)
		return nil
	})
	return vecmath.Sum(sums), err
}
