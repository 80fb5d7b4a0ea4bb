package optimize

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/explain"
)

// Diagnose returns the warnings about a posterior that need no fit: a kernel
// that explains nothing, a level or scale out of the model's reach, jitter, and
// too few inducing points. The results of [Fit] include them. It takes
// O(N log N) time, and a leave-one-out if a kernel of fixed variance looks useless.
func Diagnose(ctx context.Context, p *gp.Posterior) ([]Warning, error) {
	return diagnosis.Posterior(ctx, p)
}

// DiagnoseResiduals returns the warnings about how p's rows predict each other:
// outliers, a few rows that dominate the fit, the rows that Student's t has set
// aside, counts that vary more than the model allows, and a y that looks like
// counts or labels. heldOut is what p.LeaveOneOut returned.
func DiagnoseResiduals(p gp.Predictor, heldOut *gp.Marginals) ([]Warning, error) {
	return diagnosis.Residuals(p, heldOut)
}

// DiagnosePredictions returns the warnings about m, which p predicted at the rows
// of x: points so far from the data that only the trend speaks there, and
// predictions so skewed that their mean misleads.
func DiagnosePredictions(ctx context.Context, p gp.Predictor, x mat.Matrix, m *gp.Marginals) ([]Warning, error) {
	return diagnosis.Predictions(ctx, p, x, m)
}

// Explanation is one summand of a kernel: the Kernel, its Share of the variance, and a Sentence about it.
type Explanation = explain.Explanation

// Explain describes each summand of p's kernel, using the names and kinds in
// the data's labels. It predicts each at up to 1,000 of the rows.
func Explain(ctx context.Context, p *gp.Posterior) ([]Explanation, error) {
	return explain.Summands(ctx, p)
}

// Warning is a reason to doubt a result.
type Warning = gp.Warning

// WarningKind tells warnings apart. More kinds may be added.
type WarningKind = gp.WarningKind

// The kinds of warning.
const (
	AtBound         = diagnosis.AtBound         // a parameter ended on a limit
	NothingToFit    = diagnosis.NothingToFit    // y does not vary, or the rows are too few
	FewRows         = diagnosis.FewRows         // the rows are too few to trust one set of parameters
	AllNoise        = diagnosis.AllNoise        // the kernel explains nothing
	WrongLevel      = diagnosis.WrongLevel      // the data are far from zero, and there is no trend
	WrongScale      = diagnosis.WrongScale      // the kernel's variance is far off, and is not fitted
	Misfit          = diagnosis.Misfit          // the residuals are far larger than the variances allow
	NotConverged    = diagnosis.NotConverged    // the fit ended short of a maximum
	Jittered        = diagnosis.Jittered        // the covariance needed jitter
	TooFewPoints    = diagnosis.TooFewPoints    // the inducing points miss too much
	PoorIntegration = diagnosis.PoorIntegration // the integral over the parameters is rough
	OnlyABound      = diagnosis.OnlyABound      // a ranked evidence is a lower bound
	Approximated    = diagnosis.Approximated    // an approximate evidence is ranked against one of another kind
	Interrupted     = diagnosis.Interrupted     // a search stopped early
	CopiedRows      = diagnosis.CopiedRows      // some rows look pasted twice
	FarFromZero     = diagnosis.FarFromZero     // a polynomial is fitted far from its origin
	Outliers        = diagnosis.Outliers        // one row or a few dominate the fit
	SetAside        = diagnosis.SetAside        // Student's t gave some rows next to no weight
	WrongLikelihood = diagnosis.WrongLikelihood // counts or labels were taken for measurements
	FarFromData     = diagnosis.FarFromData     // some predictions have fallen back to the trend
	GuessedNoise    = diagnosis.GuessedNoise    // nothing was fitted, and no noise was given
	Skewed          = diagnosis.Skewed          // the mean of some predictions is all far tail
)
