package tabular

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/covary/internal/numeric/digits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/score"
)

// warnOfRepeats says if the leave-one-out score is kind because rows predict their own repeats. It
// goes by the heaviest member's score on one row for each set of inputs.
func (m *Model) warnOfRepeats(ctx context.Context) {
	const (
		fewestDistinct = 10
		clearLoss      = 0.3 // in mean log density: errors a third larger
	)
	all := m.Report.LeaveOneOut
	if all == nil || m.data.HasCensored() {
		return
	}
	x, _ := points.View(m.data.X) // the model has checked it
	rows := distinctRows(x)
	if len(rows) < fewestDistinct || 4*len(rows) > 3*len(m.data.Y) {
		return
	}
	distinct, err := m.data.Rows(rows)
	if err != nil {
		return
	}
	posterior, err := heaviest(m.Predictor).Condition(ctx, distinct)
	if err != nil {
		return
	}
	predicted, err := posterior.LeaveOneOut(ctx)
	if err != nil {
		return
	}
	s := score.Of(predicted, distinct.Y)
	if all.LogDensity-s.LogDensity < clearLoss {
		return
	}
	figure := "the RMSE is " + digits.Text(s.RMSE, 3)
	if s.Labels {
		figure = fmt.Sprintf("%.0f%% are mislabelled", 100*s.ErrorRate)
	}
	m.Report.warn(RepeatedInputs, "the %d rows have only %d sets of inputs, so leave-one-out tells how well a row predicts its own repeats; at new inputs %s",
		len(m.data.Y), len(rows), figure)
}

// distinctRows returns the first row with each set of inputs, in their order.
func distinctRows(x points.Set) []int {
	rows := points.UpTo(x.Len)
	slices.SortFunc(rows, func(i, j int) int { return cmp.Or(x.Compare(i, j), cmp.Compare(i, j)) })
	rows = slices.CompactFunc(rows, func(i, j int) bool { return x.Compare(i, j) == 0 })
	slices.Sort(rows)
	return rows
}
