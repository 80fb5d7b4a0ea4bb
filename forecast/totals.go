package forecast

import (
	"maps"
	"math"
	"slices"
)

// allValues stands in a key for the values that are summed over.
const allValues = "(all)"

// node is a series, or the sum of some, in the hierarchy of their keys.
type node struct {
	series Series
	parts  []*node
	result *Result
	// rows are being reconciled, and combined are their means, from its own forecast and those of its parts.
	rows     []Row
	combined []float64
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
