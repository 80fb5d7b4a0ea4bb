package optimize

import (
	"fmt"

	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/observation"
	"example.com/covary/kernels"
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

// boundWarning says what it means that parameter i ended at value, on its lower
// or upper bound, unless that is nothing to act on.
func boundWarning(space *hyper.Space, i int, value float64, low bool) []Warning {
	p := space.Params[i]
	hasLow, hasHigh := p.UserBounds()
	side, usersOwn := "upper", hasHigh
	if low {
		side, usersOwn = "lower", hasLow
	}
	reading := "the data do not pin it down; fix it, or try another kernel"
	ofObservation, observationsOwn := observation.AtBound(p.Param, low)
	switch {
	case observationsOwn && ofObservation == "":
		return nil
	case observationsOwn:
		reading = ofObservation
	case usersOwn:
		reading = "the data pull it further; widen the bound if that is plausible"
	case p.Noise && low && space.Stats.HasKnownNoise():
		reading = "the known errors explain all of the scatter"
	case p.Noise && low:
		reading = "the data look free of noise, or the kernel is taking the noise for signal"
	case p.Kind == kernels.Variance && low:
		reading = "that part adds nothing and can be dropped"
	case p.Kind == kernels.Variance && space.Stats.Observation.Discrete():
		reading = "the inputs decide y almost perfectly, so the data cannot tell how sharp the change is"
	case p.Kind == kernels.Variance:
		reading = "that part is imitating a line or a polynomial; add linear or polynomial to the kernel"
	case p.AtUpperBound != "" && !low:
		reading = p.AtUpperBound
	case p.Kind == kernels.Length && !low:
		reading = "this part hardly changes along that input"
	}
	return []Warning{warn(AtBound, "%s ended on its %s bound, %.4g: %s", p.Name, side, value, reading)}
}
