package forecast

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// reconcile makes the means of the nodes add up, each of which comes after its parts. It does the
// same at each origin of a holdout or a backtest, so that the scores are those of the whole method.
func reconcile(nodes []*node) {
	for _, n := range nodes {
		n.checkParts()
	}
	reconcileRows(nodes, func(f *Findings) []Row { return f.Forecast })
	for _, scoreOf := range []func(*Findings) *Score{func(f *Findings) *Score { return f.Holdout }, func(f *Findings) *Score { return f.Backtest }} {
		var scores []*Score
		for _, n := range nodes {
			if n.result.Err == nil && scoreOf(n.result.Findings) != nil {
				scores = append(scores, scoreOf(n.result.Findings))
			}
		}
		for k := 0; len(scores) > 0 && k < scores[0].Origins; k++ {
			reconcileRows(nodes, func(f *Findings) []Row {
				if score := scoreOf(f); score != nil {
					return score.trials[k].rows
				}
				return nil
			})
		}
		for _, score := range scores {
			score.total()
		}
	}
}

func sameTimes(a, b []Row) bool {
	return slices.EqualFunc(a, b, func(a, b Row) bool { return a.Time.Value == b.Time.Value })
}

// checkParts fails a sum whose parts cannot be added.
func (n *node) checkParts() {
	for _, part := range n.parts {
		switch {
		case n.result.Err != nil:
		case part.result.Err != nil:
			n.result.fail(fmt.Errorf("%w: its part %s has no forecast", gp.ErrData, part.series.Key))
		case !sameTimes(n.result.Forecast, part.result.Forecast):
			n.result.fail(fault.Errorf(gp.ErrData, "its part %s ends at another time than the rest; cut them all at one time, or add %v", part.series.Key, fault.Use("Absent", "zero")))
		}
	}
}

// ownWeight is that of a sum's own forecast against the sum of its parts' forecasts.
const ownWeight = 0.3

// reconcileRows combines the means of some rows from the parts upward, hands the differences down, and moves the rows there.
func reconcileRows(nodes []*node, rowsOf func(*Findings) []Row) {
	var sums []*node // less those with a part that has no such rows, as one too young for a backtest
	for _, n := range nodes {
		if n.rows, n.combined = nil, nil; n.result.Err == nil {
			n.rows = rowsOf(n.result.Findings)
		}
		isSum := n.parts != nil && !slices.ContainsFunc(n.parts, func(part *node) bool { return !sameTimes(n.rows, part.rows) })
		for i, row := range n.rows {
			mean := float64(row.Mean)
			if isSum {
				mean = ownWeight*mean + (1-ownWeight)*n.sumOfParts(i)
			}
			n.combined = append(n.combined, mean)
		}
		if isSum {
			sums = append(sums, n)
		}
	}
	for _, n := range slices.Backward(sums) {
		n.distribute()
	}
	for _, n := range sums { // to the last digit, even where no part could take a share
		for i := range n.combined {
			n.combined[i] = n.sumOfParts(i)
		}
	}
	for _, n := range nodes {
		for i, mean := range n.combined {
			n.rows[i].moveTo(frame.Float(mean), n.result.areCounts)
		}
	}
}

func (n *node) sumOfParts(i int) (sum float64) {
	for _, part := range n.parts {
		sum += part.combined[i]
	}
	return sum
}

// distribute hands down what the parts of n lack of its combined means. Amounts take it in
// proportion to their means, so that none goes below 0, and other values to their variances.
func (n *node) distribute() {
	for i := range n.combined {
		shares := make([]float64, len(n.parts))
		areAmounts := !slices.ContainsFunc(n.parts, func(part *node) bool { return part.rows[i].Lower < 0 })
		for k, part := range n.parts {
			if shares[k] = math.Pow(float64(part.rows[i].Upper-part.rows[i].Lower), 2); areAmounts {
				shares[k] = part.combined[i]
			}
		}
		if total, lacking := floats.Sum(shares), n.combined[i]-n.sumOfParts(i); total > 0 {
			for k, part := range n.parts {
				part.combined[i] += lacking * shares[k] / total
			}
		}
	}
}

// moveTo gives the row another mean. Its quantiles follow, in proportion if they are those of an amount.
func (row *Row) moveTo(mean frame.Float, isCount bool) {
	old := *row
	row.change(func(v frame.Float) frame.Float {
		if old.Lower >= 0 && old.Mean > 0 && mean >= 0 {
			v *= mean / old.Mean
		} else {
			v += mean - old.Mean
		}
		if isCount {
			return frame.Float(math.Round(float64(v)))
		}
		return v
	})
	row.Mean = mean
}
