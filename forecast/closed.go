package forecast

import (
	"math"
	"slices"

	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fitting/seasons"
	"example.com/covary/internal/numeric/points"
)

// unlikelyZeros is the chance below which a run of zeros is not put down to luck. A false closure
// gives a confident 0, and a missed one only a wider band, so it is small.
const unlikelyZeros = 1e-4

// zeroShare is that of the values, by Laplace's rule with half a zero added.
func zeroShare(zeros, values int) float64 { return (float64(zeros) + 0.5) / float64(values+1) }

func countZeros(values []float64) (zeros int) {
	for _, v := range values {
		if v == 0 {
			zeros++
		}
	}
	return zeros
}

// sinceLaunch returns s without the zeros at its start, if they are too many for the later rows. It keeps as many
// as usually come before a sale: a sparse series that began with one would seem to sell more than it does.
func sinceLaunch(s Series) Series {
	// A false launch costs only a few rows, and a missed one bends the trend. Chosen on car parts, among 0.0001, this and 1.
	const unlikely = 0.02
	first := slices.IndexFunc(s.Values, func(v float64) bool { return v != 0 })
	if first < 1 || len(s.Values)-first < fewestRows {
		return s
	}
	later := s.Values[first:]
	zeros := countZeros(later)
	if math.Pow(zeroShare(zeros, len(later)), float64(first)) > unlikely {
		return s
	}
	usualWait := int(math.Round(float64(zeros) / float64(len(later)-zeros)))
	return s.rows(indices(max(0, first-usualWait), len(s.Values)))
}

// withoutClosures leaves out the hours, weekdays and dates that are always closed, or have been
// lately. It returns the other rows, and an input for each cycle that has such slots.
func withoutClosures(s Series, c calendar, given []float64) (open Series, closed []input) {
	if countZeros(s.Values) == 0 || slices.Min(s.Values) < 0 {
		return s, nil
	}
	periods, _ := naivePeriods(s, given) // a wrong one is reported later
	for _, period := range periods {
		cycle := axis.Cycle{Period: period, Step: c.step}
		if s.Dates && period == seasons.DaysInYear {
			cycle.Period = 0
		} else if steps := period / c.step; period == 0 || math.Abs(steps-math.Round(steps)) > 0.01 {
			continue
		}
		feature, kept := closedSlots(s, cycle)
		if len(feature.Slots) > 0 && len(kept) >= fewestRows {
			s, closed = s.rows(kept), append(closed, featureInput("closed in a cycle of "+axis.Duration(period, s.Dates), closedInput, feature))
		}
	}
	return s, closed
}

// closedSlots finds the slots whose latest values are more zeros than the rest of the series makes
// likely. It returns them, and the rows outside those runs.
func closedSlots(s Series, cycle axis.Cycle) (f axis.Feature, kept []int) {
	const fewestCycles = 3
	n, rowsOf := len(s.Times), map[int][]int{}
	for i, t := range s.Times {
		rowsOf[cycle.Slot(t)] = append(rowsOf[cycle.Slot(t)], i)
	}
	runs, isInRun := map[int][]int{}, make([]bool, n)
	for slot, rows := range rowsOf {
		from := len(rows)
		for from > 0 && s.Values[rows[from-1]] == 0 {
			from--
		}
		if len(rows)-from >= fewestCycles {
			runs[slot] = rows[from:]
			mark(isInRun, rows[from:])
		}
	}
	others, zeros := make([]int, n+1), make([]int, n+1) // of the rows in no run, from each row on
	for i := n - 1; i >= 0; i-- {
		others[i], zeros[i] = others[i+1], zeros[i+1]
		if !isInRun[i] {
			others[i], zeros[i] = others[i]+1, zeros[i]+countZeros(s.Values[i:i+1])
		}
	}
	f = axis.Feature{Cycle: cycle, Since: s.Times[0]}
	isClosed := make([]bool, n)
	for slot, run := range runs {
		chance := zeroShare(zeros[run[0]], others[run[0]])
		if before := rowsOf[slot][:len(rowsOf[slot])-len(run)]; len(before) > 0 {
			chance = max(chance, zeroShare(countZeros(points.Pick(s.Values, before)), len(before)))
		}
		if math.Pow(chance, float64(len(run)))*float64(len(rowsOf)) < unlikelyZeros {
			f.Slots, f.Since = append(f.Slots, slot), max(f.Since, s.Times[run[0]])
			mark(isClosed, run)
		}
	}
	slices.Sort(f.Slots)
	return f, slices.DeleteFunc(indices(0, n), func(i int) bool { return isClosed[i] })
}

func mark(marks []bool, rows []int) {
	for _, i := range rows {
		marks[i] = true
	}
}
