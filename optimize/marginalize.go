package optimize

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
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
	return marginalize(ctx, m, d, settings)
}

func marginalize(ctx context.Context, m gp.Model, d gp.Data, s Settings) (*Integral, error) {
	sp, err := examine(ctx, m, d)
	if err != nil {
		return nil, err
	}
	f := integrand{space: sp}
	if f.axes, err = sp.axes(s.Priors); err != nil {
		return nil, err
	}
	fit, err := sp.fit(ctx, s)
	if err != nil {
		return nil, err
	}
	best := fit.Posterior
	result := &Integral{Fit: fit, LogEvidence: best.Evidence().Log, Laplace: best.Evidence().Log, Predictor: best}
	if len(sp.free) == 0 {
		return result, nil
	}
	if f.evaluator, err = best.Model().Evaluator(ctx, sp.survey.data); err != nil {
		return nil, err
	}
	modes, err := f.modes(ctx, fit)
	if err != nil {
		return nil, err
	}
	masses := make([]float64, len(modes))
	for i, mode := range modes {
		masses[i] = mode.LogMass
	}
	result.Laplace = floats.LogSumExp(masses)
	if err := f.refine(ctx, result, modes, s); err != nil {
		return nil, err
	}
	return result, nil
}

// modes returns the distinct modes near the fit's best runs, and near the
// prior's own centre.
func (f integrand) modes(ctx context.Context, fit *Result) (modes []importance.Mode, failure error) {
	starts := [][]float64{valuesOf(fit.Posterior.Model().Params())}
	if fit.ScreenedRows == 0 { // with more rows than that, one mode dwarfs the others
		const mostRuns, same, negligible = 5, 0.05, 10
		runs := slices.DeleteFunc(slices.Clone(fit.Runs), func(r Run) bool { return r.Err != nil })
		slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(b.LogEvidence, a.LogEvidence) })
		top := fit.Posterior.Evidence().Log
		for last := top; len(runs) > 0 && len(starts) < mostRuns && runs[0].LogEvidence > top-negligible; runs = runs[1:] {
			if runs[0].LogEvidence < last-same {
				starts, last = append(starts, runs[0].Values), runs[0].LogEvidence
			}
		}
		starts = append(starts, f.valuesAt(make([]float64, len(f.free))))
	}
	for _, values := range starts {
		p, err := f.approach(ctx, values)
		if err == nil {
			err = p.run(ctx, mostSteps)
		}
		if err == nil && !slices.ContainsFunc(modes, func(m importance.Mode) bool { return m.Distance(p.z) < 1 }) {
			var mode importance.Mode
			if mode, err = f.laplace(ctx, p); err == nil {
				modes = append(modes, mode)
			}
		}
		failure = cmp.Or(failure, err)
	}
	if len(modes) == 0 {
		return nil, failure
	}
	return modes, ctx.Err()
}

// refine fills in the result by importance sampling.
func (f integrand) refine(ctx context.Context, result *Integral, modes []importance.Mode, s Settings) error {
	best := result.Fit.Posterior
	cost, err := best.Model().Cost(f.survey.data)
	if err != nil {
		return err
	}
	count := max(32, cmp.Or(s.Samples, affordableSamples(cost)))
	watch, err := f.newWatcher(ctx, best, count)
	if err != nil {
		return err
	}
	step := s.stage("integrating", count)
	sample, err := importance.Integrate(ctx, func(ctx context.Context, i int, z []float64) float64 {
		defer step()
		return watch.logEvidence(ctx, i, z)
	}, modes, count, s.Seed)
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%w: %w; check the priors", gp.ErrModel, err))
	}
	result.LogEvidence, result.LogOccam = sample.LogIntegral, sample.LogIntegral-best.Evidence().Log
	result.StandardError = math.Sqrt(max(0, 1/sample.Effective-1/float64(count)))
	for at, i := range f.free {
		quantile := func(p float64) float64 { return f.axes[at].value(sample.Quantile(at, p)) }
		result.Intervals = append(result.Intervals, Interval{f.params[i].Name, quantile(0.025), quantile(0.5), quantile(0.975)})
	}
	if gap := math.Abs(result.Laplace - result.LogEvidence); result.StandardError > 0.15 || gap > 3 {
		result.Warnings = append(result.Warnings, warn(PoorIntegration,
			"the integral over the parameters is rough: its %d samples are worth %.0f independent ones, and it is %.1f from the Laplace "+
				"approximation; use more samples, or fix the parameters that the data do not determine", count, sample.Effective, gap))
	}
	result.Predictor, err = watch.mixture(ctx, sample, cost)
	return err
}

// affordableSamples spends up to some seconds on 2,048 samples. With few rows it
// takes more: they cost little, and the variances then have long tails.
func affordableSamples(gradientCost float64) int {
	return int(max(64, min(12/gradientCost, 2048), min(0.4/gradientCost, 8192)))
}
