// Package panel finds the series in a frame that holds several, stacked or interleaved.
package panel

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/covary/frame"
)

// Group is the rows of one series, and the cells that they share, as the first row spells them.
type Group struct {
	Key  []string
	Rows []int
}

// Fold returns the same text for all spellings of a key, whatever their case and
// spacing. Programs add ".0" to whole numbers when their column has gaps.
func Fold(cell string) string {
	folded := strings.ToLower(strings.ToUpper(norm.NFKC.String(strings.Join(strings.Fields(cell), " "))))
	whole := strings.TrimSuffix(folded, ".0")
	if _, err := strconv.Atoi(whole); err == nil {
		return whole
	}
	return folded
}

// Split returns a group for each combination of values in the columns, in the
// order in which they first appear. With no columns, all rows are one group.
func Split(rows []int, by []*frame.Column) (groups []Group) {
	places, quoted := map[string]int{}, map[string]string{}
	var id []byte
	for _, row := range rows {
		id = id[:0]
		for _, c := range by {
			cell := c.Text(row)
			if quoted[cell] == "" {
				quoted[cell] = strconv.Quote(Fold(cell))
			}
			id = append(id, quoted[cell]...)
		}
		place, seen := places[string(id)]
		if !seen {
			place = len(groups)
			places[string(id)] = place
			groups = append(groups, Group{})
			for _, c := range by {
				groups[place].Key = append(groups[place].Key, norm.NFC.String(strings.TrimSpace(c.Text(row))))
			}
		}
		groups[place].Rows = append(groups[place].Rows, row)
	}
	return groups
}

// Timed returns the rows that have a time.
func Timed(time *frame.Column) (rows []int) {
	for row := range time.Len() {
		if !math.IsNaN(time.Value(row)) {
			rows = append(rows, row)
		}
	}
	return rows
}

// repeats counts the rows whose time an earlier row of their group has too.
func repeats(groups []Group, times []float64) (count int) {
	var own []float64
	for _, g := range groups {
		own = own[:0]
		for _, row := range g.Rows {
			own = append(own, times[row])
		}
		slices.Sort(own)
		count += len(own) - len(slices.Compact(own))
	}
	return count
}

// Keys returns by, and after it those of the candidates that are needed to tell
// the series apart. It returns nil if by does that already, or if they cannot.
func Keys(rows []int, time *frame.Column, by, candidates []*frame.Column) []*frame.Column {
	const shortestSeries, mostKeys, mostCandidates = 3, 4, 50
	if len(candidates) == 0 {
		return nil
	}
	stray := len(rows) / 50 // a few repeats are slips, or a clock that was set back
	times := time.Values()
	keys, left := slices.Clone(by), repeats(Split(rows, by), times)
	for left > stray && len(keys) < len(by)+mostKeys {
		var best *frame.Column
		fewest, before := math.MaxInt, left // repeats and series together
		for _, c := range candidates[:min(len(candidates), mostCandidates)] {
			groups := Split(rows, append(slices.Clip(keys), c))
			repeated := repeats(groups, times)
			if len(groups)*shortestSeries <= len(rows) && repeated < before && repeated+len(groups) < fewest {
				best, fewest, left = c, repeated+len(groups), repeated
			}
		}
		if best == nil {
			return nil
		}
		keys = append(keys, best)
	}
	if left > stray || len(keys) == len(by) {
		return nil
	}
	return keys
}

// Time returns the column among the candidates that orders the rows, or nil:
// one of dates or, failing that, of numbers that mostly run one way. Of several,
// it is the first with the most values.
func Time(candidates []*frame.Column) (time *frame.Column) {
	if len(candidates) == 1 {
		return candidates[0]
	}
	hasDates := slices.ContainsFunc(candidates, func(c *frame.Column) bool { return c.Kind() == frame.Time })
	most := 0
	for _, c := range candidates {
		values, up, down := c.Values(), 0, 0
		for row := 1; row < len(values); row++ {
			if values[row] > values[row-1] {
				up++
			} else if values[row] < values[row-1] {
				down++
			}
		}
		values = slices.DeleteFunc(values, math.IsNaN)
		slices.Sort(values)
		distinct := len(slices.Compact(values))
		if (c.Kind() == frame.Time || !hasDates && 4*min(up, down) < max(up, down)) && distinct > most {
			time, most = c, distinct
		}
	}
	return time
}
