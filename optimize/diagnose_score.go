package optimize

import (
	"fmt"

	"example.com/covary/gp"
	"example.com/covary/internal/score"
)

// Score sums up how well some rows were predicted.
type Score struct {
	Rows int
	// RMSE is that of the means or, where a prediction is very skewed, of the
	// medians. For labels it is that of the probabilities, the root of Brier's score.
	// Coverage is the share of the rows inside their 95% intervals or, for labels,
	// among the likeliest that make up 95%. LogDensity is the mean over the rows.
	RMSE, Coverage, LogDensity float64
	// Labels says that y is a label. The other fields are otherwise zero.
	Labels bool
	// ErrorRate is how often the likeliest label was wrong, and ExpectedErrorRate how
	// often it should have been, by its own probability. CalibrationError is the
	// average gap between the two, over ten bands of that probability.
	ErrorRate, ExpectedErrorRate, CalibrationError float64
}

// ScorePredictions scores the predictions m of the observations y. They should
// be of rows that the model has not seen, or from its LeaveOneOut.
func ScorePredictions(m *gp.Marginals, y []float64) (Score, error) {
	if m == nil || len(y) == 0 || len(m.Mean) != len(y) {
		return Score{}, fmt.Errorf("%w: a score needs some observations, and a prediction of each", gp.ErrData)
	}
	return Score(score.Of(m, y)), nil
}
