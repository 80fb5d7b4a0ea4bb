package tabular

import "example.com/covary/gp"

// The kinds of warning that this package adds to those of package optimize.
const (
	NewLevel       gp.WarningKind = "new_level"       // a level or a label that the model has never seen
	MissingInput   gp.WarningKind = "missing_input"   // points lack an input, their error bars or their exposure
	BeyondData     gp.WarningKind = "beyond_data"     // points lie outside the range of an input
	AverageSlope   gp.WarningKind = "average_slope"   // the function is jagged, so a slope is taken over a stretch
	MissedSeason   gp.WarningKind = "missed_season"   // the residuals along one input repeat
	RepeatedInputs gp.WarningKind = "repeated_inputs" // leave-one-out is too kind, as rows predict their own repeats
	RowOrder       gp.WarningKind = "row_order"       // the rows run backwards, or were added before
	NoScore        gp.WarningKind = "no_score"        // part of the report could not be made
	LeftOut        gp.WarningKind = "left_out"        // a candidate could not be fitted
	Suggestion     gp.WarningKind = "suggestion"      // a model that was written out could be bettered
)
