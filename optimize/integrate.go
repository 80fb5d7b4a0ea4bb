package optimize

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/importance"
)

// Integral is a model with its parameters integrated out.
type Integral struct {
	// Fit is the maximum of the evidence, from which the integration set out.
	Fit *Result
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
	Warnings []Warning
}

// Interval is the posterior median and central 95% interval of a parameter.
type Interval struct {
	Name                 string
	Lower, Median, Upper float64
}

// Marginalize fits m, and then integrates over its free parameters under their
// priors (see [Prior]). It takes a Laplace approximation at each mode that the
// fit came across, and refines those by seeded importance sampling, at the cost
// of one posterior for each of Settings.Samples. The predictor keeps up to 48 of
// the samples, weighted to reproduce the predictions of them all; it keeps fewer
// when they are costly. A nil s gives the defaults.
func Marginalize(ctx context.Context, m gp.Model, d gp.Data, s *Settings) (*Integral, error) {
	settings, err := s.checked()
	if err == nil {
		err = checkPriors(settings.Priors, m)
	}
	if err != nil {
		return nil, err
	}
	space, err := newSpace(ctx, m, d, settings.Priors)
	if err != nil {
		return nil, err
	}
	return marginalize(ctx, space, settings)
}

// marginalize is Marginalize on data that have been summarised.
func marginalize(ctx context.Context, space *hyper.Space, s Settings) (*Integral, error) {
	distinct, err := withoutCopies(ctx, space)
	if err != nil {
		return nil, err
	}
	integral, err := marginalizeDistinct(ctx, distinct.space, s)
	if err != nil {
		return nil, distinct.rows.Renumber(err)
	}
	if err := distinct.restoreIntegral(ctx, integral); err != nil {
		return nil, err
	}
	return integral, nil
}

func marginalizeDistinct(ctx context.Context, space *hyper.Space, s Settings) (*Integral, error) {
	fit, err := maximizeDistinct(ctx, space, s)
	if err != nil {
		return nil, err
	}
	fit.Warnings = slices.DeleteFunc(fit.Warnings, func(w Warning) bool { return w.Kind == FewRows }) // integrating is the cure
	best := fit.Posterior
	result := &Integral{Fit: fit, LogEvidence: best.Evidence().Log, Laplace: best.Evidence().Log, Predictor: best}
	if len(space.Free) == 0 {
		return result, nil
	}
	evaluator, err := best.Model().Evaluator(ctx, space.Stats.Data)
	if err != nil {
		return nil, err
	}
	f := integrand{space, evaluator, priorAxes(space)}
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
func (f integrand) sample(ctx context.Context, result *Integral, modes []importance.Mode, s Settings) error {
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
	step := s.stage("integrating", count)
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
		result.Warnings = append(result.Warnings, warn(PoorIntegration,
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
