package forecast

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
)

// Series is one quantity over time. Its rows may be in any order and unevenly
// spaced, but no two may share a time.
type Series struct {
	// Times are plain numbers or, if Dates is set, days since 1970-01-01 on the
	// local clock. [Dated] and [Days] convert from [time.Time].
	Times []float64
	Dates bool
	// Values holds NaN where nothing was observed. Such rows after the last
	// observation are the future: they give its times and its regressors.
	Values []float64
	// Regressors are inputs that are known in advance, such as a price.
	Regressors []Regressor
	// Labels are optional, and are saved with the model. Of their inputs only the
	// first counts, which names the time.
	Labels gp.Labels
	// Percent says that the values were written with a percent sign.
	Percent bool
	// Key is optional too.
	Key Key
}

// Regressor is a known input, with a value for each row of a [Series].
type Regressor struct {
	Name   string
	Values []float64
}

// Dated returns the series of values at those times, each on its own local clock.
func Dated(times []time.Time, values []float64) Series {
	s := Series{Times: make([]float64, len(times)), Dates: true, Values: values}
	for i, t := range times {
		s.Times[i] = Days(t)
	}
	return s
}

// Days returns what the clock reads at t, in days since 1970-01-01.
func Days(t time.Time) float64 {
	_, offset := t.Zone()
	return dates.Days(t.Add(time.Duration(offset) * time.Second))
}

// Time returns the moment at which the clock of a place reads days. It undoes [Days].
func Time(days float64, place *time.Location) time.Time {
	t := dates.Time(days)
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), place)
}

// fewestRows is the least that leaves a slope and some noise to estimate.
const fewestRows = 3

// split checks s, and returns its observed rows and its future ones, each in order of time.
func (s Series) split() (past, future Series, err error) {
	if err := s.check(); err != nil {
		return past, future, err
	}
	s = s.sorted()
	var observed, later []int
	for i := range s.Times {
		if math.IsNaN(s.Values[i]) {
			later = append(later, i)
		} else {
			observed, later = append(observed, i), nil
		}
	}
	if len(observed) < fewestRows {
		return past, future, fmt.Errorf("%w: a forecast needs at least %d values, and the series has %d", gp.ErrData, fewestRows, len(observed))
	}
	if err := s.rows(slices.Concat(observed, later)).checkRepeats(); err != nil {
		return past, future, err
	}
	past = s.rows(observed)
	return past, s.rows(later), past.checkRegressors()
}

// sorted returns a copy of s in order of time.
func (s Series) sorted() Series {
	order := indices(0, len(s.Times))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Times[a], s.Times[b]) })
	return s.rows(order)
}

func (s Series) check() error {
	if len(s.Times) != len(s.Values) {
		return fmt.Errorf("%w: the series has %d times for %d values", gp.ErrData, len(s.Times), len(s.Values))
	}
	for _, r := range s.Regressors {
		if len(r.Values) != len(s.Times) {
			return fmt.Errorf("%w: the regressor %s has %d values for %d times", gp.ErrData, r.Name, len(r.Values), len(s.Times))
		}
	}
	for i, t := range s.Times {
		if !isFinite(t) || s.Dates && !dates.InRange(t) {
			return fmt.Errorf("%w: %v is not a time; correct it, or leave its row out", gp.ErrData, t)
		}
		if math.IsInf(s.Values[i], 0) {
			return fmt.Errorf("%w: the value at %s is infinite; correct it, or leave its row out", gp.ErrData, s.format(t))
		}
	}
	_, err := s.calendar()
	return err
}

func (s Series) timeLabel() gp.Column {
	label := gp.Column{Name: "time"}
	if len(s.Labels.Inputs) > 0 {
		label = s.Labels.Inputs[0]
	}
	if s.Dates {
		label.Kind = gp.DateColumn
	}
	return label
}

// checkRepeats is for sorted rows. It lets pass the hour that a local clock
// reads twice when summer time ends.
func (s Series) checkRepeats() error {
	const hour, season = 1.0 / 24, 180
	start := math.Inf(-1) // of the latest repeated hour
	for i := 1; i < len(s.Times); i++ {
		t := s.Times[i]
		if t != s.Times[i-1] {
			continue
		}
		if t-start > season {
			start = t
		}
		amongHours := i > 1 && t-s.Times[i-2] < 1.5*hour && t != s.Times[i-2]
		if !s.Dates || !amongHours || t-start > hour {
			return fault.Errorf(gp.ErrData, "the time %s occurs more than once; tell the series apart with %v, or add up the rows of each period with %v",
				s.format(t), fault.Use("By", ""), fault.Use("Every", ""))
		}
	}
	return nil
}

func (s Series) checkRegressors() error {
	for _, r := range s.Regressors {
		if i := slices.IndexFunc(r.Values, func(v float64) bool { return !isFinite(v) }); i >= 0 {
			return fmt.Errorf("%w: the regressor %s has no value at %s; fill it in, or leave that row out", gp.ErrData, r.Name, s.format(s.Times[i]))
		}
	}
	return nil
}

// rows returns a copy of the rows with those indices.
func (s Series) rows(indices []int) Series {
	part := Series{Times: points.Pick(s.Times, indices), Dates: s.Dates, Values: points.Pick(s.Values, indices), Labels: s.Labels, Percent: s.Percent, Key: s.Key}
	for _, r := range s.Regressors {
		part.Regressors = append(part.Regressors, Regressor{r.Name, points.Pick(r.Values, indices)})
	}
	return part
}

// placesOf returns the index in s of each row of part, which has some of them in their order.
func (s Series) placesOf(part Series) (places []int) {
	for i, t := range s.Times {
		if k := len(places); k < len(part.Times) && part.Times[k] == t && part.Values[k] == s.Values[i] {
			places = append(places, i)
		}
	}
	return places
}

// placesWithout returns the indices that placesOf does not.
func (s Series) placesWithout(part Series) []int {
	places := s.placesOf(part)
	return slices.DeleteFunc(indices(0, len(s.Times)), func(i int) bool {
		_, found := slices.BinarySearch(places, i)
		return found
	})
}

func (s Series) format(t float64) string {
	if s.Dates {
		return dates.Format(t)
	}
	return fmt.Sprint(t)
}

// indices returns from, from+1, …, to−1.
func indices(from, to int) []int {
	list := make([]int, to-from)
	for i := range list {
		list[i] = from + i
	}
	return list
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
