package observation

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
)

// Question is where a slope or a total is asked for, and what is known there.
type Question struct {
	X points.Set // not empty
	// Each of these may be empty.
	Exposure, NoiseVar []float64
	// Class is the one that is asked about, if there is a function for each.
	Class int
}

// respond returns the response at the points of q.
func (p *Posterior) respond(ctx context.Context, q Question) (response, error) {
	_, predictions, err := p.Predict(ctx, q.X, solver.Variances)
	if err == nil && len(q.Exposure) > 0 {
		predictions, err = predictions.WithExposure(q.Exposure)
	}
	if err == nil && len(q.NoiseVar) > 0 {
		predictions, err = predictions.WithNoise(q.NoiseVar)
	}
	if err != nil {
		return nil, err
	}
	return responseOf(predictions, q.Class), nil
}

// Slopes are the moments of the function's slope at some points, and of the slope of f.
type Slopes struct{ Mean, Var, LinkMean, LinkVar []float64 }

// Slopes differentiates by one column. The known slopes, which may be empty, are
// those of the known mean; drift is what the noise adds to them on the log scale.
func (p *Posterior) Slopes(ctx context.Context, q Question, column int, known, drift []float64) (Slopes, error) {
	slopes := make([]latent.Gaussian, len(p.Functions))
	for k, f := range p.Functions {
		var err error
		slopes[k], err = f.Slopes(ctx, q.X, solver.Slope{Column: column, OfSlope: 1})
		if err != nil {
			return Slopes{}, err
		}
		addTo(slopes[k].Mean, known)
	}
	out := Slopes{LinkMean: slopes[q.Class].Mean, LinkVar: slopes[q.Class].Variance}
	if p.Linear() && len(q.Exposure) == 0 {
		out.Mean, out.Var = out.LinkMean, out.LinkVar
		return out, nil
	}
	r, err := p.respond(ctx, q)
	if err != nil {
		return out, err
	}
	lines := make([][]localLine, len(p.Functions))
	for k, f := range p.Functions {
		lines[k], err = localLines(ctx, f, q.X, column, slopes[k])
		if err != nil {
			return out, err
		}
	}
	out.Mean, out.Var = make([]float64, q.X.Len), make([]float64, q.X.Len)
	here := make([]localLine, len(lines))
	for i := 0; i < q.X.Len && ctx.Err() == nil; i++ {
		for k := range here {
			here[k] = lines[k][i]
		}
		if len(drift) > 0 {
			here[0].slope.mean += drift[i]
		}
		out.Mean[i], out.Var[i] = r.slope(i, here)
	}
	return out, ctx.Err()
}

// localLines joins the slopes of f with its values. Their covariance follows from
// the variance of a sum of the two, in which they are scaled to like sizes.
func localLines(ctx context.Context, f *latent.Process, x points.Set, column int, slopes latent.Gaussian) ([]localLine, error) {
	values, err := f.At(ctx, solver.Query{X: x, Detail: solver.Variances, Summand: solver.Whole})
	if err != nil {
		return nil, err
	}
	scale := math.Sqrt(floats.Sum(slopes.Variance) / floats.Sum(values.Variance))
	if !(scale > 0 && IsVariance(scale)) {
		scale = 1
	}
	sums, err := f.Slopes(ctx, x, solver.Slope{Column: column, OfSlope: 1, OfValue: scale})
	if err != nil {
		return nil, err
	}
	lines := make([]localLine, x.Len)
	for i := range lines {
		value, slope := normal{values.Mean[i], values.Variance[i]}, normal{slopes.Mean[i], slopes.Variance[i]}
		covariance := (sums.Variance[i] - slope.variance - scale*scale*value.variance) / (2 * scale)
		most := math.Sqrt(value.variance * slope.variance) // which rounding might pass
		lines[i] = localLine{value, slope, max(-most, min(covariance, most))}
	}
	return lines, nil
}
