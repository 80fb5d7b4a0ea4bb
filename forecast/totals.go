package forecast

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// allValues stands in a key for the values that are summed over.
const allValues = "(all)"

// node is a series, or the sum of some, in the hierarchy of their keys.
type node struct {
	series   Series
	parts    []*node
	result   *Result
	combined []float64 // the means, from its own forecast and those of its parts
}

// sumsOf returns the sums of the nodes over the last column of their keys, then over the last two, and so on. The last is that of all.
func sumsOf(nodes []*node) (sums []*node) {
	for column := len(nodes[0].series.Key) - 1; column >= 0; column-- {
		var above []*node
		places := map[string]*node{}
		for _, part := range nodes {
			key := slices.Clone(part.series.Key)
			key[column].Value = allValues
			if places[key.ID()] == nil {
				places[key.ID()] = &node{series: Series{Key: key}}
				above = append(above, places[key.ID()])
			}
			places[key.ID()].parts = append(places[key.ID()].parts, part)
		}
		for _, sum := range above {
			sum.add()
		}
		sums, nodes = append(sums, above...), above
	}
	return sums
}

// add gives n the sum of its parts' values, and the mean of their regressors. A part counts
// as 0 before its first row. A time that a part lacks after that has no sum.
func (n *node) add() {
	type row struct {
		parts      int
		value      float64
		regressors []float64
	}
	like, rows := n.parts[0].series, map[float64]*row{}
	var starts []float64
	for _, part := range n.parts {
		past, future, err := part.series.split()
		if err != nil { // the sum will have no forecast
			continue
		}
		starts = append(starts, past.Times[0])
		for _, s := range []Series{past, future} {
			for i, t := range s.Times {
				if i > 0 && t == s.Times[i-1] { // the hour that a clock repeats
					continue
				}
				if rows[t] == nil {
					rows[t] = &row{regressors: make([]float64, len(s.Regressors))}
				}
				rows[t].parts, rows[t].value = rows[t].parts+1, rows[t].value+s.Values[i]
				for j, r := range s.Regressors {
					rows[t].regressors[j] += r.Values[i]
				}
			}
		}
	}
	slices.Sort(starts)
	sum := like.rows(nil)
	for _, t := range slices.Sorted(maps.Keys(rows)) {
		if begun, _ := slices.BinarySearch(starts, math.Nextafter(t, math.Inf(1))); rows[t].parts == begun {
			sum.Times, sum.Values = append(sum.Times, t), append(sum.Values, rows[t].value)
			for j, total := range rows[t].regressors {
				sum.Regressors[j].Values = append(sum.Regressors[j].Values, total/float64(begun))
			}
		}
	}
	sum.Key, sum.Percent = n.series.Key, false
	n.series = sum
}

// ownWeight is that of a sum's own forecast against the sum of its parts' forecasts.
const ownWeight = 0.3

// combine works out the means of n from its parts upward. A sum fails if its parts cannot be added.
func (n *node) combine() {
	for _, part := range n.parts {
		part.combine()
	}
	sameTime := func(a, b Row) bool { return a.Time.Value == b.Time.Value }
	for _, part := range n.parts {
		switch {
		case n.result.Err != nil:
		case part.result.Err != nil:
			n.result.fail(fmt.Errorf("%w: its part %s has no forecast", gp.ErrData, part.series.Key))
		case !slices.EqualFunc(n.result.Forecast, part.result.Forecast, sameTime):
			n.result.fail(fault.Errorf(gp.ErrData, "its part %s ends at another time than the rest; cut them all at one time, or add %v", part.series.Key, fault.Use("Absent", "zero")))
		}
	}
	for i := 0; n.result.Err == nil && i < len(n.result.Forecast); i++ {
		mean := float64(n.result.Forecast[i].Mean)
		if n.parts != nil {
			mean = ownWeight*mean + (1-ownWeight)*n.sumOfParts(i)
		}
		n.combined = append(n.combined, mean)
	}
}

func (n *node) sumOfParts(i int) (sum float64) {
	for _, part := range n.parts {
		sum += part.combined[i]
	}
	return sum
}

// distribute moves the rows of n to its combined means, and hands down what its parts lack of those. Amounts
// take it in proportion to their means, so that none goes below 0, and other values to their variances.
func (n *node) distribute() {
	for i := range n.combined {
		shares := make([]float64, len(n.parts))
		areAmounts := !slices.ContainsFunc(n.parts, func(part *node) bool { return part.result.Forecast[i].Lower < 0 })
		for k, part := range n.parts {
			row := part.result.Forecast[i]
			if shares[k] = math.Pow(float64(row.Upper-row.Lower), 2); areAmounts {
				shares[k] = part.combined[i]
			}
		}
		if total, lacking := floats.Sum(shares), n.combined[i]-n.sumOfParts(i); total > 0 {
			for k, part := range n.parts {
				part.combined[i] += lacking * shares[k] / total
			}
		}
	}
	for _, part := range n.parts {
		part.distribute()
	}
	for i, mean := range n.combined {
		if n.parts != nil { // to the last digit, even where no part could take a share
			mean = n.sumOfParts(i)
		}
		n.combined[i] = mean
		n.result.Forecast[i].moveTo(frame.Float(mean), n.result.areCounts)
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
