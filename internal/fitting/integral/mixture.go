package integral

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/importance"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
)

// recorder notes what each sample of the parameters predicts at a few points, in
// and around the data. A mixture of few samples that agrees with the whole
// sample there agrees with it nearly everywhere.
type recorder struct {
	Integrand
	fitted    gp.Model
	at        points.Set
	reference *gp.Marginals // of the best fit
	intervals [][2]float64  // its central 95% at each point
	features  [][]float64   // for each sample
}

func (f Integrand) newRecorder(ctx context.Context, best *gp.Posterior, samples int) (r *recorder, err error) {
	r = &recorder{Integrand: f, fitted: best.Model(), features: make([][]float64, samples)}
	// Outside the data on both sides, unless that leaves the kernel's domain.
	for _, reach := range []struct{ from, to float64 }{{-0.5, 1.5}, {0, 1.5}, {0, 1}} {
		const count = 16
		r.at = points.New(count, f.Stats.X.Dim)
		for d, c := range f.Stats.Columns {
			for i := range count {
				u := float64(i*(2*d+1)%count) / (count - 1) // each column in another order
				r.at.Column(d)[i] = c.Min + c.Span*(reach.from+u*(reach.to-reach.from))
				if f.holdsCodes(d) { // a code means something only where a row has it
					r.at.Column(d)[i] = f.Stats.X.Column(d)[int(u*float64(f.Stats.X.Len-1))]
				}
			}
		}
		r.reference, err = best.Predict(ctx, r.at)
		if err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	if r.reference.Discrete { // each tail would take a quadrature, and follows from the latent moments
		return r, nil
	}
	for i := range r.at.Len {
		lower, upper := r.reference.Interval(i, 0.95)
		r.intervals = append(r.intervals, [2]float64{lower, upper})
	}
	return r, nil
}

// holdsCodes reports whether the kernel takes an input for the codes of levels.
func (f Integrand) holdsCodes(column int) bool {
	return slices.ContainsFunc(f.Tree.Leaves(), func(leaf *tree.Node) bool { return leaf.Codes && slices.Contains(leaf.Columns, column) })
}

func (r *recorder) condition(ctx context.Context, z []float64) (*gp.Posterior, error) {
	m, err := r.fitted.WithParams(r.ValuesAt(z))
	if err != nil {
		return nil, err
	}
	return m.Condition(ctx, r.Stats.Data)
}

// logEvidence is the likelihood of sample i, whose features it notes.
func (r *recorder) logEvidence(ctx context.Context, i int, z []float64) float64 {
	p, err := r.condition(ctx, z)
	if err != nil {
		return math.Inf(-1)
	}
	prediction, err := p.Predict(ctx, r.at)
	if err != nil {
		return math.Inf(-1)
	}
	features := slices.Concat(z, floats.MulTo(make([]float64, len(z)), z, z))
	for at := range r.at.Len {
		origin, _ := latentMoments(r.reference, at)
		mean, sd := latentMoments(prediction, at)
		offset := mean - origin
		features = append(features, offset, offset*offset+sd*sd)
		if r.intervals != nil {
			lower, upper := r.intervals[at][0], r.intervals[at][1]
			features = append(features, distuv.UnitNormal.CDF(prediction.Z(at, lower))+distuv.UnitNormal.Survival(prediction.Z(at, upper)))
		}
	}
	r.features[i] = features
	return p.Evidence().Log
}

// latentMoments returns the latent function's mean and standard deviation at a
// point. Classes have several functions, so the first one's probability stands in, as the angle does for a direction.
func latentMoments(m *gp.Marginals, i int) (mean, sd float64) {
	if m.LinkMean == nil && m.Circular {
		return m.Mean[i], math.Sqrt(m.LatentVar[i])
	}
	if m.LinkMean == nil {
		return m.Probabilities(i)[0], 0
	}
	return m.LinkMean[i], math.Sqrt(m.LinkVar[i])
}

// mixture thins the sample to as many members as time and memory allow.
func (r *recorder) mixture(ctx context.Context, sample *importance.Sample, cost float64) (gp.Predictor, error) {
	const most, fewest, secondsBudget = 48, 4, 3
	keep := min(max(secondsBudget/cost, fewest), most)
	if r.evaluator.Solver().Traits().HoldsRows {
		rows := float64(r.Stats.X.Len)
		keep = max(1, min(keep, float64(cmp.Or(r.fitted.MaxMemory, gp.DefaultMaxMemory))/(2*8*rows*rows)))
	}
	weights := slices.Clone(sample.Weights)
	for i, weight := range weights {
		if weight < 1e-12 { // too light to matter, however wild its prediction
			weights[i] = 0
		}
	}
	var members []gp.Member
	var kept [][]float64
	for i, weight := range importance.Thin(r.features, weights, int(keep)) {
		if weight > 0 {
			members, kept = append(members, gp.Member{Weight: weight}), append(kept, sample.Points[i])
		}
	}
	err := parallel.For(ctx, len(members), func(ctx context.Context, i int) (err error) {
		members[i].Posterior, err = r.condition(ctx, kept[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return gp.NewMixture(members...)
}
