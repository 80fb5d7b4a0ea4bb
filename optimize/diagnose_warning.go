package optimize

import (
	"fmt"
)

// Warning is a reason to doubt a result.
type Warning struct {
	Kind WarningKind
	// Message is a sentence that says what was seen and what to do.
	Message string

	rows *rowText // nil unless it names rows
}

// String returns the message.
func (w Warning) String() string { return w.Message }

// WarningKind tells warnings apart. More kinds may be added.
type WarningKind string

// The kinds of warning.
const (
	AtBound         WarningKind = "at_bound"         // a parameter ended on a limit
	NothingToFit    WarningKind = "nothing_to_fit"   // y does not vary, or the rows are too few
	FewRows         WarningKind = "few_rows"         // the rows are too few to trust one set of parameters
	AllNoise        WarningKind = "all_noise"        // the kernel explains nothing
	WrongLevel      WarningKind = "wrong_level"      // the data are far from zero, and there is no trend
	WrongScale      WarningKind = "wrong_scale"      // the kernel's variance is far off, and is not fitted
	Misfit          WarningKind = "misfit"           // the residuals are far larger than the variances allow
	NotConverged    WarningKind = "not_converged"    // the fit ended short of a maximum
	Jittered        WarningKind = "jittered"         // the covariance needed jitter
	TooFewPoints    WarningKind = "too_few_points"   // the inducing points miss too much
	PoorIntegration WarningKind = "poor_integration" // the integral over the parameters is rough
	OnlyABound      WarningKind = "only_a_bound"     // a ranked evidence is a lower bound
	Approximated    WarningKind = "approximated"     // an approximate evidence is ranked against one of another kind
	Interrupted     WarningKind = "interrupted"      // a search stopped early
	CopiedRows      WarningKind = "copied_rows"      // some rows look pasted twice
	FarFromZero     WarningKind = "far_from_zero"    // a polynomial is fitted far from its origin
	Outliers        WarningKind = "outliers"         // one row or a few dominate the fit
	SetAside        WarningKind = "set_aside"        // Student's t gave some rows next to no weight
	WrongLikelihood WarningKind = "wrong_likelihood" // counts or labels were taken for measurements
	FarFromData     WarningKind = "far_from_data"    // some predictions have fallen back to the trend
	Skewed          WarningKind = "skewed"           // the mean of some predictions is all far tail
)

func warn(kind WarningKind, format string, args ...any) Warning {
	return Warning{Kind: kind, Message: fmt.Sprintf(format, args...)}
}
