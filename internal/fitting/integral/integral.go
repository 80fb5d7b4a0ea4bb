// Package integral integrates the evidence over the parameters, and keeps a mixture that predicts as the integral does.
package integral

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/importance"
	"example.com/covary/internal/numeric/parallel"
)

// Integral is a model with its parameters integrated out.
type Integral struct {
	// Fit is the maximum of the evidence, from which the integration set out.
	Fit *ascent.Result
	// LogEvidence is ln ∫ p(y|θ)·p(θ) dθ, and StandardError a cautious estimate
	// of its sampling error. Laplace is the approximation that sampling refined.
	LogEvidence, StandardError, Laplace float64
	// LogOccam is LogEvidence less the maximised log evidence: the price of
	// the freedom in the parameters.
	LogOccam float64
	// Intervals has an entry for each fitted parameter.
	Intervals []Interval
	// Predictor is the fully Bayesian prediction: a mixture over the parameters.
	Predictor gp.Predictor
	// Warnings are about the integration. Those about the fit are in Fit.
	Warnings []gp.Warning
}

// Interval is the posterior median and central 95% interval of a parameter.
type Interval struct {
	Name                 string
	Lower, Median, Upper float64
}

// Marginalize is optimize.Marginalize, which documents it.
func Marginalize(ctx context.Context, m gp.Model, d gp.Data, s *ascent.Settings) (*Integral, error) {
	settings, err := ascent.Checked(s)
	if err == nil {
		err = ascent.CheckPriors(settings.Priors, m)
	}
	if err != nil {
		return nil, err
	}
	space, err := hyper.Of(ctx, m, d, settings.Priors)
	if err != nil {
		return nil, err
	}
	return OverSpace(ctx, space, settings)
}

// OverSpace is Marginalize on data that have been summarised.
func OverSpace(ctx context.Context, space *hyper.Space, s ascent.Settings) (*Integral, error) {
	distinct, err := ascent.WithoutCopies(ctx, space)
	if err != nil {
		return nil, err
	}
	integral, err := marginalizeDistinct(ctx, distinct.Space, s)
	if err != nil {
		return nil, distinct.Rows.Renumber(err)
	}
	if err := restoreCopies(ctx, distinct, integral); err != nil {
		return nil, err
	}
	return integral, nil
}

func marginalizeDistinct(ctx context.Context, space *hyper.Space, s ascent.Settings) (*Integral, error) {
	fit, err := ascent.MaximizeDistinct(ctx, space, s)
	if err != nil {
		return nil, err
	}
	fit.Warnings = slices.DeleteFunc(fit.Warnings, func(w gp.Warning) bool { return w.Kind == diagnosis.FewRows }) // integrating is the cure
	best := fit.Posterior
	result := &Integral{Fit: fit, LogEvidence: best.Evidence().Log, Laplace: best.Evidence().Log, Predictor: best}
	if len(space.Free) == 0 {
		return result, nil
	}
	evaluator, err := best.Model().Evaluator(ctx, space.Stats.Data)
	if err != nil {
		return nil, err
	}
	f := NewIntegrand(space, evaluator)
	modes, err := f.modes(ctx, fit)
	if err != nil {
		return nil, err
	}
	masses := make([]float64, len(modes))
	for i, mode := range modes {
		masses[i] = mode.LogMass
	}
	result.Laplace = floats.LogSumExp(masses)
	if err := f.sample(ctx, result, modes, s); err != nil {
		return nil, err
	}
	return result, nil
}

// sample fills in the result by importance sampling.
func (f Integrand) sample(ctx context.Context, result *Integral, modes []importance.Mode, s ascent.Settings) error {
	best := result.Fit.Posterior
	cost, err := best.Model().Cost(f.Stats.Data)
	if err != nil {
		return err
	}
	count := max(32, cmp.Or(s.Samples, affordableSamples(cost)))
	recorder, err := f.newRecorder(ctx, best, count)
	if err != nil {
		return err
	}
	step := ascent.Stage(s, "integrating", count)
	sample, err := importance.Integrate(ctx, func(ctx context.Context, i int, z []float64) float64 {
		defer step()
		return recorder.logEvidence(ctx, i, z)
	}, modes, count, s.Seed)
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%w: %w; check the priors", gp.ErrModel, err))
	}
	result.LogEvidence, result.LogOccam = sample.LogIntegral, sample.LogIntegral-best.Evidence().Log
	result.StandardError = math.Sqrt(max(0, 1/sample.Effective-1/float64(count)))
	for at, i := range f.Free {
		quantile := func(p float64) float64 { return f.axes[at].value(sample.Quantile(at, p)) }
		result.Intervals = append(result.Intervals, Interval{f.Params[i].Name, quantile(0.025), quantile(0.5), quantile(0.975)})
	}
	gap := math.Abs(result.Laplace - result.LogEvidence)
	if result.StandardError > 0.15 || gap > 3 {
		result.Warnings = append(result.Warnings, fault.Warn(diagnosis.PoorIntegration,
			"the integral over the parameters is rough: its %d samples are worth %.0f independent ones, and it is %.1f from the Laplace "+
				"approximation; use more samples, or fix the parameters that the data do not determine", count, sample.Effective, gap))
	}
	result.Predictor, err = recorder.mixture(ctx, sample, cost)
	return err
}

// affordableSamples spends up to some seconds on 2,048 samples. With few rows it
// takes more: they cost little, and the variances then have long tails.
func affordableSamples(gradientCost float64) int {
	return int(max(64, min(12/gradientCost, 2048), min(0.4/gradientCost, 8192)))
}

// restoreCopies brings the copies back into an integral. Its Occam factor stays that of the
// distinct rows: with the copies, the integral over the noise would not exist.
func restoreCopies(ctx context.Context, d ascent.DistinctRows, integral *Integral) error {
	if len(d.Copies) == 0 {
		return nil
	}
	before := integral.Fit.Posterior.Evidence().Log
	if err := d.Restore(ctx, integral.Fit); err != nil {
		return err
	}
	shift := integral.Fit.Posterior.Evidence().Log - before
	integral.LogEvidence += shift
	integral.Laplace += shift
	members := integral.Predictor.Members()
	err := parallel.For(ctx, len(members), func(ctx context.Context, i int) (err error) {
		members[i].Posterior, err = members[i].Posterior.Model().Condition(ctx, d.All)
		return err
	})
	if err != nil {
		return err
	}
	integral.Predictor, err = gp.NewMixture(members...)
	return err
}
