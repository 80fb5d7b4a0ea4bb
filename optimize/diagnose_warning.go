package optimize

import (
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// Warning is a reason to doubt a result.
type Warning = gp.Warning

// WarningKind tells warnings apart. More kinds may be added.
type WarningKind = gp.WarningKind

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
	GuessedNoise    WarningKind = "guessed_noise"    // nothing was fitted, and no noise was given
	Skewed          WarningKind = "skewed"           // the mean of some predictions is all far tail
)

func warn(kind WarningKind, format string, args ...any) Warning {
	return fault.Warn(kind, format, args...)
}

// warnOfRows returns a warning whose format has a %s for each row that it names. Those come first.
func warnOfRows(kind WarningKind, format string, rows ...int) Warning {
	named := make([]any, strings.Count(strings.ReplaceAll(format, "%%", ""), "%s"))
	for i := range named {
		named[i] = fault.Row(rows[i])
	}
	return fault.About(fault.Warn(kind, format, named...), rows)
}

// renumbered returns a warning about a subsample as one about the whole.
func renumbered(w Warning, origin []int) Warning {
	rows := w.Rows()
	for i, row := range rows {
		rows[i] = origin[row]
	}
	return fault.About(w, rows)
}
