package optimize

import (
	"fmt"

	"example.com/covary/gp"
	"example.com/covary/internal/score"
)

// Score sums up how well some rows were predicted. Its fields are:
//
//   - Rows, their number.
//   - RMSE, that of the means or, where a prediction is very skewed, of the medians.
//     For labels it is that of the probabilities, the root of Brier's score.
//   - Coverage, the share of the rows inside their 95% intervals or, for labels, among the likeliest that make up 95%.
//   - LogDensity, the mean over the rows. Discrete says that y is a count or a label, and Labels the latter.
//   - For labels: ErrorRate, how often the likeliest label was wrong; ExpectedErrorRate, how often it should have
//     been, by its own probability; and CalibrationError, the average gap between the two over ten bands of that probability.
//   - For rows held out: Naive, the best method that needs no model, and its NaiveRMSE or NaiveErrorRate.
type Score = score.Score

// ScorePredictions scores the predictions m of the observations y. They should
// be of rows that the model has not seen, or from its LeaveOneOut.
func ScorePredictions(m *gp.Marginals, y []float64) (Score, error) {
	if m == nil || len(y) == 0 || len(m.Mean) != len(y) {
		return Score{}, fmt.Errorf("%w: a score needs some observations, and a prediction of each", gp.ErrData)
	}
	return score.Of(m, y), nil
}
