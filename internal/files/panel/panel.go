// Package panel finds the series in a table that holds several, stacked or
// interleaved. The table must have kept its words.
package panel

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/files/table"
)

// Group is the rows of one series, and the cells that they share.
type Group struct {
	Key  []string
	Rows []int
}

// Split returns a group for each combination of values in the columns, in the
// order in which they first appear. With no columns, all rows are one group.
func Split(rows []int, by []*table.Column) (groups []Group) {
	places, key := map[string]int{}, make([]string, len(by))
	cells := make([]func(row int) string, len(by))
	for j, c := range by {
		cells[j] = cellsOf(c, slices.Max(rows))
	}
	for _, row := range rows {
		var joined []byte
		for j, cell := range cells {
			key[j] = cell(row)
			joined = strconv.AppendQuote(joined, key[j])
		}
		place, seen := places[string(joined)]
		if !seen {
			place = len(groups)
			places[string(joined)] = place
			groups = append(groups, Group{Key: slices.Clone(key)})
		}
		groups[place].Rows = append(groups[place].Rows, row)
	}
	return groups
}

// cellsOf returns the cells as written or, if they were not kept up to that row, their values.
func cellsOf(c *table.Column, lastRow int) func(row int) string {
	if len(c.Words()) > lastRow {
		return func(row int) string { return norm.NFC.String(strings.TrimSpace(c.Text(row))) }
	}
	return func(row int) string { return strconv.FormatFloat(c.Value(row), 'g', -1, 64) }
}

// Timed returns the rows that have a time.
func Timed(time *table.Column, rows int) (timed []int) {
	for row := range rows {
		if !math.IsNaN(time.Value(row)) {
			timed = append(timed, row)
		}
	}
	return timed
}

// Repeats counts the rows whose time an earlier row of their group has too.
// Times that differ in their offset differ.
func Repeats(groups []Group, time *table.Column) (count int) {
	stamps := time.Stamps()
	for _, g := range groups {
		seen := make(map[dates.Stamp]bool, len(g.Rows))
		for _, row := range g.Rows {
			stamp := dates.Stamp{Days: time.Value(row)}
			if time.Kind == table.Date {
				stamp = stamps[row]
			}
			if seen[stamp] {
				count++
			}
			seen[stamp] = true
		}
	}
	return count
}

// Keys returns by, and after it those of the candidates that are needed to tell
// the series apart. It returns nil if by does that already, or if they cannot.
func Keys(rows []int, time *table.Column, by, candidates []*table.Column) []*table.Column {
	const shortestSeries, mostKeys, mostCandidates = 3, 4, 50
	stray := len(rows) / 50 // a few repeats are slips, or a clock that was set back
	keys, left := slices.Clone(by), Repeats(Split(rows, by), time)
	if left <= stray {
		return nil
	}
	for range mostKeys {
		var best *table.Column
		fewest := math.Inf(1) // repeats and series together
		for _, c := range candidates[:min(len(candidates), mostCandidates)] {
			groups := Split(rows, append(slices.Clip(keys), c))
			if len(groups)*shortestSeries > len(rows) {
				continue
			}
			repeats := Repeats(groups, time)
			if count := float64(repeats + len(groups)); repeats < left && count < fewest {
				best, fewest = c, count
			}
		}
		if best == nil {
			return nil
		}
		keys = append(keys, best)
		left = Repeats(Split(rows, keys), time)
		if left <= stray {
			return keys
		}
	}
	return nil
}

// Time returns the column among the candidates that orders the rows, or nil:
// one of dates or, failing that, of numbers that mostly run one way. Of several,
// it is the first with the most values.
func Time(candidates []*table.Column, rows int) (time *table.Column) {
	if len(candidates) == 1 {
		return candidates[0]
	}
	hasDates := slices.ContainsFunc(candidates, func(c *table.Column) bool { return c.Kind == table.Date })
	most := 0
	for _, c := range candidates {
		values, up, down := map[float64]bool{}, 0, 0
		for row := range rows {
			if v := c.Value(row); !math.IsNaN(v) {
				values[v] = true
			}
			if row > 0 && c.Value(row) > c.Value(row-1) {
				up++
			} else if row > 0 && c.Value(row) < c.Value(row-1) {
				down++
			}
		}
		if (c.Kind == table.Date || !hasDates && 4*min(up, down) < max(up, down)) && len(values) > most {
			time, most = c, len(values)
		}
	}
	return time
}
