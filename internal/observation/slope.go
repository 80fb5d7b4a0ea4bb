package observation

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/solver"
)

// Question is where a slope or a total is asked for, and what is known there.
type Question struct {
	X points.Set // not empty
	// Each of these may be empty.
	Exposure, NoiseVar []float64
	// Class is the one that is asked about, if there is a function for each.
	Class int
	// Span, unless it is 0, asks for the average slope over a stretch of that length.
	Span float64
}

// respond returns the response at the points of q.
func (p *Posterior) respond(ctx context.Context, q Question) (predictive.Response, error) {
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
	return likelihood.ResponseOf(predictions, q.Class), nil
}

// Slopes are the moments of the function's slope at some points, and of the slope of f.
type Slopes struct{ Mean, Var, LinkMean, LinkVar []float64 }

// Slopes differentiates by one column. The known slopes, which may be empty, are
// those of the known mean; noiseSlopes are those of the noise's variance.
func (p *Posterior) Slopes(ctx context.Context, q Question, column int, known, noiseSlopes []float64) (Slopes, error) {
	slopes, lines := make([]latent.Gaussian, len(p.Functions)), make([][]predictive.LocalLine, len(p.Functions))
	for k, f := range p.Functions {
		var err error
		if q.Span > 0 {
			slopes[k], lines[k], err = chords(ctx, f, q, column)
		} else {
			slopes[k], err = f.Slopes(ctx, q.X, solver.Slope{Column: column, OfSlope: 1})
			addTo(slopes[k].Mean, known)
		}
		if err != nil {
			return Slopes{}, err
		}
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
	for k := 0; q.Span == 0 && k < len(lines); k++ {
		lines[k], err = localLines(ctx, p.Functions[k], q.X, column, slopes[k])
		if err != nil {
			return out, err
		}
	}
	out.Mean, out.Var = make([]float64, q.X.Len), make([]float64, q.X.Len)
	here := make([]predictive.LocalLine, len(lines))
	for i := 0; i < q.X.Len && ctx.Err() == nil; i++ {
		for k := range here {
			here[k] = lines[k][i]
		}
		if len(noiseSlopes) > 0 {
			here[0].NoiseSlope = noiseSlopes[i]
		}
		out.Mean[i], out.Var[i] = r.Slope(i, here)
	}
	return out, ctx.Err()
}

// localLines joins the slopes of f with its values. Their covariance follows from
// the variance of a sum of the two, in which they are scaled to like sizes.
func localLines(ctx context.Context, f *latent.Process, x points.Set, column int, slopes latent.Gaussian) ([]predictive.LocalLine, error) {
	values, err := f.At(ctx, solver.Query{X: x, Detail: solver.Variances, Summand: solver.Whole})
	if err != nil {
		return nil, err
	}
	scale := math.Sqrt(floats.Sum(slopes.Variance) / floats.Sum(values.Variance))
	if !(scale > 0 && noise.IsVariance(scale)) {
		scale = 1
	}
	sums, err := f.Slopes(ctx, x, solver.Slope{Column: column, OfSlope: 1, OfValue: scale})
	if err != nil {
		return nil, err
	}
	lines := make([]predictive.LocalLine, x.Len)
	for i := range lines {
		value, slope := predictive.Gaussian{Mean: values.Mean[i], Variance: values.Variance[i]}, predictive.Gaussian{Mean: slopes.Mean[i], Variance: slopes.Variance[i]}
		covariance := (sums.Variance[i] - slope.Variance - scale*scale*value.Variance) / (2 * scale)
		most := math.Sqrt(value.Variance * slope.Variance) // which rounding might pass
		lines[i] = predictive.LocalLine{Value: value, Slope: slope, Covariance: max(-most, min(covariance, most))}
	}
	return lines, nil
}

// chords returns the slopes of the straight lines that join f at the two ends of each
// point's span, and those slopes together with f at the points. A jagged f has these too.
func chords(ctx context.Context, f *latent.Process, q Question, column int) (slopes latent.Gaussian, lines []predictive.LocalLine, err error) {
	const batch = 32 // points whose covariance is formed at once
	for from := 0; from < q.X.Len; from += batch {
		n := min(batch, q.X.Len-from)
		x := q.X.Slice(from, from+n).Pick(slices.Repeat(points.UpTo(n), 3))
		floats.AddConst(-q.Span/2, x.Column(column)[n:2*n])
		floats.AddConst(q.Span/2, x.Column(column)[2*n:])
		g, err := f.At(ctx, solver.Query{X: x, Detail: solver.Covariance, Summand: solver.Whole})
		if err != nil {
			return slopes, nil, err
		}
		for i := range n {
			low, high := n+i, 2*n+i
			rise := predictive.Gaussian{Mean: g.Mean[high] - g.Mean[low], Variance: max(0, g.Variance[high]+g.Variance[low]-2*g.Covariance.At(high, low))}
			line := predictive.LocalLine{
				Value:      predictive.Gaussian{Mean: g.Mean[i], Variance: g.Variance[i]},
				Slope:      predictive.Gaussian{Mean: rise.Mean / q.Span, Variance: rise.Variance / (q.Span * q.Span)},
				Covariance: (g.Covariance.At(high, i) - g.Covariance.At(low, i)) / q.Span,
			}
			lines = append(lines, line)
			slopes.Mean, slopes.Variance = append(slopes.Mean, line.Slope.Mean), append(slopes.Variance, line.Slope.Variance)
		}
	}
	return slopes, lines, nil
}
