package diagnosis

import (
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/levels"
)

// The kinds of warning, which package optimize documents.
const (
	AtBound         gp.WarningKind = "at_bound"
	NothingToFit    gp.WarningKind = "nothing_to_fit"
	FewRows         gp.WarningKind = "few_rows"
	AllNoise        gp.WarningKind = "all_noise"
	WrongLevel      gp.WarningKind = "wrong_level"
	WrongScale      gp.WarningKind = "wrong_scale"
	Misfit          gp.WarningKind = "misfit"
	NotConverged    gp.WarningKind = "not_converged"
	Jittered        gp.WarningKind = "jittered"
	TooFewPoints    gp.WarningKind = "too_few_points"
	PoorIntegration gp.WarningKind = "poor_integration"
	OnlyABound      gp.WarningKind = "only_a_bound"
	Approximated    gp.WarningKind = "approximated"
	Interrupted     gp.WarningKind = "interrupted"
	CopiedRows      gp.WarningKind = "copied_rows"
	FarFromZero     gp.WarningKind = "far_from_zero"
	Outliers        gp.WarningKind = "outliers"
	SetAside        gp.WarningKind = "set_aside"
	WrongLikelihood gp.WarningKind = "wrong_likelihood"
	FarFromData     gp.WarningKind = "far_from_data"
	GuessedNoise    gp.WarningKind = "guessed_noise"
	Skewed          gp.WarningKind = "skewed"
)

// WarnOfRows returns a warning whose format has a %s for each row that it names. Those come first.
func WarnOfRows(kind gp.WarningKind, format string, rows ...int) gp.Warning {
	named := make([]any, strings.Count(strings.ReplaceAll(format, "%%", ""), "%s"))
	for i := range named {
		named[i] = fault.Row(rows[i])
	}
	return fault.About(fault.Warn(kind, format, named...), rows)
}

// Renumbered returns a warning about a subsample as one about the whole.
func Renumbered(w gp.Warning, origin []int) gp.Warning {
	rows := w.Rows()
	for i, row := range rows {
		rows[i] = origin[row]
	}
	return fault.About(w, rows)
}

// RowNoun is what to call a row of the data. Of several outputs, a row of the user's table is one for each.
func RowNoun(labels gp.Labels) string {
	if levels.OutputColumn(labels) >= 0 {
		return "value"
	}
	return "row"
}
