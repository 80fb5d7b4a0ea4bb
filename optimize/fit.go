package optimize

import (
	"context"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/hyper"
)

type (
	// Settings are the options of this package. The zero value, like a nil pointer, gives the defaults.
	//
	//   - Starts is how many points a fit ascends from; 1 is a warm start from the model's own values.
	//   - Seed chooses the other starts, and the samples of [Marginalize], whose number is Samples.
	//   - Priors maps the names of parameters to their [Prior].
	//   - Budget is the most models that [Search] fits. KeepScale stops it, and [Auto], from trying other scales.
	//   - Progress, if set, is called after each step.
	Settings = ascent.Settings
	// Progress says that Done of Total steps of a Stage are over.
	Progress = ascent.Progress
	// Result is a fitted model: its Posterior, its Params, the Runs from each start, and any Warnings.
	Result = ascent.Result
	// Estimate is a parameter after fitting, and whether it ended AtBound.
	Estimate = ascent.Estimate
	// Run is where the ascent from one start ended.
	Run = ascent.Run
)

// Prior is a proper distribution of one parameter, in its own units, with the methods CDF, Quantile and LogProb.
// gonum's distuv.LogNormal, Gamma, InverseGamma and Uniform are priors. A
// parameter's bounds cut its prior off.
//
// [Fit] has no others. The default priors of [Marginalize] are independent and log-normal, within the range that
// [Fit] searches:
//
//   - a variance has its median where its summand has the variance of the
//     data, and the noise at a twentieth of that; their logarithms have
//     standard deviations 2.5 and 3;
//   - any other parameter has its median midway, on a log scale, across the range
//     that starts are drawn from (for a length, from the spacing of the rows to
//     twice their extent), and a third of that range, or at least 1.5, as the
//     standard deviation of its logarithm;
//   - a parameter with two bounds of the user's is log-uniform between them.
//
// A signed parameter is normal instead, with half the range of its starts as its
// standard deviation, or uniform between two bounds.
type Prior = hyper.Prior

// Fit returns the parameters of m that maximise the evidence of d (type-II
// maximum likelihood, or REML if m has a trend), times any priors in s or in m's
// expression. It never changes the model's structure,
// a fixed parameter or one that is 0. With few rows for its parameters the maximum is too
// sure of itself: a warning of the kind [FewRows] says so, and [Marginalize] mends it.
//
// It ascends by bounded L-BFGS on the analytic gradient, from the given values
// and from further starts, each the best of many cheap random ones. A restart
// takes some dozens of gradients. When those are costly the restarts race on a
// subsample, and only the best go on to all rows. Inducing points that are not
// given are chosen again between ascents. A nil s gives the defaults.
func Fit(ctx context.Context, m gp.Model, d gp.Data, s *Settings) (*Result, error) {
	return ascent.Fit(ctx, m, d, s)
}

// ChooseSolver returns m with a solver on which a fit to d ends in reasonable
// time, and a sentence that says which and why. That is an exact one where it is
// affordable. Otherwise it is inducing points or nearest neighbours, whichever
// better predicts some held-out rows after a quick fit, which takes a few seconds.
//
// It replaces any solver that m had. Where [gp.Dense] is affordable, Solver is left
// nil, so that gp picks the faster exact solver each time that it conditions.
func ChooseSolver(m gp.Model, d gp.Data) (_ gp.Model, reason string, err error) {
	return ChooseSolverContext(context.Background(), m, d)
}

// ChooseSolverContext is [ChooseSolver] with a context that can end it.
func ChooseSolverContext(ctx context.Context, m gp.Model, d gp.Data) (_ gp.Model, reason string, err error) {
	return ascent.ChooseSolver(ctx, m, d)
}

type (
	// Belief is a log-normal prior for [Mode], by its Median and the Spread of its logarithm. A
	// Spread of 0 holds the parameter. Variances that are Scaled share a fitted factor, and
	// Power multiplies the median by the next parameter to that power.
	Belief = ascent.Belief
	// ModeSettings are the Tolerance on the log posterior, the most Steps, and whether to Rescale the variances first.
	ModeSettings = ascent.ModeSettings
	// Peak is the Model at the mode, with its LogEvidence and LogPrior.
	Peak = ascent.Peak
)

// Mode is the lean form of [Fit], for callers that fit many models and have priors for
// them. It makes one ascent of evidence × prior from m's own values, and does not
// condition or diagnose. There is a belief for each of m.Params. A nil s gives the defaults.
func Mode(ctx context.Context, m gp.Model, d gp.Data, beliefs []Belief, s *ModeSettings) (*Peak, error) {
	return ascent.Mode(ctx, m, d, beliefs, s)
}
