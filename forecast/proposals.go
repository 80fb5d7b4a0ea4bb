package forecast

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/fitting/seasons"
)

// proposal is an input that nobody asked for, and that is kept if the rows demand it.
type proposal struct {
	input
	// news is what its values add to the model as it stands, at each row.
	news []float64
	z    float64
}

// withProposals adds the effects of the calendar, and the delayed ones of regressors,
// that a score test suggests and a fit then confirms.
func (p *pilot) withProposals(ctx context.Context, events []event) (*pilot, error) {
	const mostRounds, mostAtOnce, fewest = 3, 8, 24 // in fewer rows, chance passes the test too often
	if p.hasFewSales() || len(p.rows.Times) < fewest {
		return p, nil
	}
	all := slices.Concat(p.ofMonths(events), p.ofDays(events), p.ofDelays())
	byChance := math.Sqrt(2*math.Log(float64(len(all)+1))) + 1.5 // the largest of so many normal values is seldom above this
	for round := 0; round < mostRounds && len(all) > 0; round++ {
		for i := range all {
			all[i].z = p.residuals.test(all[i].news)
		}
		slices.SortStableFunc(all, func(a, b proposal) int { return cmp.Compare(b.z, a.z) })
		s := p.structure
		for ; len(all) > 0 && len(s.inputs) < min(mostEffects, len(p.inputs)+mostAtOnce) && all[0].z > byChance-0.5; all = all[1:] {
			all[0].isProposed = true
			s.inputs = append(slices.Clip(s.inputs), all[0].input)
		}
		next, err := p.confirming(ctx, s, byChance)
		if err != nil || next == p {
			return p, err
		}
		p = next
	}
	return p, nil
}

// confirming returns the pilot of s, less those of its further inputs that are not so many
// standard errors from 0. If none is left, that is p.
func (p *pilot) confirming(ctx context.Context, s structure, least float64) (*pilot, error) {
	for len(s.inputs) > len(p.inputs) {
		next, err := p.changed(ctx, s)
		if err != nil {
			return nil, err
		}
		sizes, err := s.coefficients(ctx, next.best())
		if err != nil {
			return nil, err
		}
		var strengths []float64
		for j := len(p.inputs); j < len(s.inputs); j++ {
			size := sizes[termID{effectRole, float64(1 + j)}]
			strengths = append(strengths, math.Abs(size.Mean)/math.Sqrt(size.Variance))
		}
		if floats.Min(strengths) > least {
			return next, nil
		}
		// The weakest goes first, since two that are alike make each other look weak.
		weakest := len(p.inputs) + floats.MinIdx(strengths)
		s.inputs = slices.Delete(slices.Clone(s.inputs), weakest, weakest+1)
	}
	return p, nil
}

// ofMonths proposes, for rows of whole months, their days, their working days, and the holidays that move between them.
func (s structure) ofMonths(events []event) (all []proposal) {
	var inputs []input
	if s.months > 0 && s.months < 12 {
		inputs = append(inputs, featureInput("One more day", amountInput, axis.Feature{Months: s.months}),
			featureInput("One more working day", amountInput, axis.Feature{Months: s.months, Working: true}))
	}
	for _, e := range events {
		if !e.isHoliday || s.step <= longestDailyStep {
			continue
		}
		var firstDays []float64
		for i, t := range e.times {
			if i == 0 || t-e.times[i-1] > 7 {
				firstDays = append(firstDays, t)
			}
		}
		inputs = append(inputs, s.eventInput(event{name: e.name, times: firstDays}))
		if len(firstDays) < len(e.times) {
			inputs = append(inputs, s.eventInput(event{name: "A day of " + e.name, times: e.times}))
		}
	}
	for _, in := range inputs {
		all = append(all, proposal{input: in, news: s.lessSeason(in.values(s.rows))})
	}
	return all
}

// lessSeason takes from each value the mean of those of its month, which a yearly season can explain.
func (s structure) lessSeason(values []float64) []float64 {
	if len(s.seasons) == 0 {
		floats.AddConst(-stat.Mean(values, nil), values)
		return values
	}
	var sums, counts [13]float64
	year := axis.Cycle{Step: monthLength}
	months := make([]int, len(values))
	for i, t := range s.rows.Times {
		months[i] = year.Slot(t)
		sums[months[i]] += values[i]
		counts[months[i]]++
	}
	for i, month := range months {
		values[i] -= sums[month] / counts[month]
	}
	return values
}

// ofDays proposes each day of the month, and the days around each event.
func (s structure) ofDays(events []event) (all []proposal) {
	const around, fewestMonths = 3, 4
	if !s.rows.Dates || s.step > longestDailyStep {
		return nil
	}
	var inputs []input
	for day := -2; s.step == 1 && s.span() > fewestMonths*monthLength && day <= 28; day++ {
		name := map[int]string{-2: "The last day but one of the month", -1: "The last day of the month"}[day]
		if day != 0 {
			inputs = append(inputs, featureInput(cmp.Or(name, fmt.Sprintf("Day %d of the month", day)), eventInput, axis.Feature{Day: day}))
		}
	}
	for _, e := range events {
		for days := max(1, s.step); days <= max(around, s.step); days++ {
			for _, side := range []struct {
				word string
				sign float64
			}{{" before ", -1}, {" after ", 1}} {
				moved := slices.Clone(e.times)
				floats.AddConst(side.sign*days, moved)
				inputs = append(inputs, s.eventInput(event{name: axis.Duration(days, true) + side.word + e.name, times: moved}))
			}
		}
	}
	for _, in := range inputs {
		all = append(all, proposal{input: in, news: in.values(s.rows)})
	}
	return all
}

// ofDelays proposes the earlier values of each regressor.
func (s structure) ofDelays() (all []proposal) {
	const longest, rowsPerDelay = 7, 10
	for j, r := range s.rows.Regressors {
		for delay := 1; varies(r.Values) && delay <= min(longest, len(r.Values)/rowsPerDelay); delay++ {
			in := input{name: r.Name + ", " + safetext.Count(delay, "row") + " earlier", values: func(rows Series) []float64 { return s.history.earlier(j, delay, rows) }}
			news := in.values(s.rows)
			intercept, slope := stat.LinearRegression(r.Values, news, nil, false)
			floats.AddScaled(news, -slope, r.Values)
			floats.AddConst(-intercept, news)
			all = append(all, proposal{input: in, news: news})
		}
	}
	return all
}

// earlier returns regressor j as it was so many rows before each of the given ones, which are among
// the rows of s or are all those that follow. The first value stands for those before it.
func (s Series) earlier(j, delay int, rows Series) []float64 {
	times, known := s.Times, s.Regressors[j].Values
	if rows.Times[0] > times[len(times)-1] {
		times, known = slices.Concat(times, rows.Times), slices.Concat(known, rows.Regressors[j].Values)
	}
	values := make([]float64, len(rows.Times))
	for i, t := range rows.Times {
		values[i] = known[max(0, seasons.Nearest(times, t)-delay)]
	}
	return values
}
