package axis

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
)

// Feature is an input that follows from the time alone. A model keeps its String, so
// that nobody has to supply its values. One of Day, Months and Slots is set.
type Feature struct {
	// Day makes it 1 on that day of each month, and otherwise 0. The last day is −1.
	Day int `json:"day,omitempty"`
	// Months makes it the number of days in the calendar's month (1), quarter (3) or the like.
	// With Working, only Monday to Friday count.
	Months  int  `json:"months,omitempty"`
	Working bool `json:"working,omitempty"`
	// Slots make it 1 at those places in the cycle, from the time Since on.
	Slots []int   `json:"slots,omitempty"`
	Cycle Cycle   `json:"cycle,omitzero"`
	Since float64 `json:"since,omitempty"`
}

// Cycle is a period, divided into slots of one step. With no period it is the calendar's year.
type Cycle struct {
	Period float64 `json:"period,omitempty"`
	Step   float64 `json:"step"`
}

// Slot returns the place of a time in the cycle. In the calendar's year that is its
// month or, for shorter steps, its month and day.
func (c Cycle) Slot(t float64) int {
	if c.Period > 0 {
		const nudge = 0.25 // of a step: times lie at the start or the middle of theirs
		place := t + nudge*c.Step
		return int((place - c.Period*math.Floor(place/c.Period)) / c.Step)
	}
	_, month, day := dates.Time(t).Date()
	if c.Step >= 28 {
		return int(month)
	}
	return 100*int(month) + day
}

// ParseFeature reads what [Feature.String] writes.
func ParseFeature(text string) (f Feature, err error) {
	if err := json.Unmarshal([]byte(text), &f); err != nil || f.Months < 0 || f.Months > 12 {
		return f, fmt.Errorf("%w: %.40q is no rule of the calendar", fault.ErrModel, text)
	}
	return f, nil
}

// String returns the feature as JSON.
func (f Feature) String() string {
	text, _ := json.Marshal(f) // times are finite
	return string(text)
}

// At returns the feature's value at each time.
func (f Feature) At(times []float64) []float64 {
	values := make([]float64, len(times))
	for i, t := range times {
		switch {
		case f.Months > 0:
			from, to := Months(t, f.Months)
			for day := from; day < to; day++ {
				if !f.Working || Weekday(day) < 5 {
					values[i]++
				}
			}
		case f.Day > 0 && dayOfMonth(t) == f.Day, f.Day < 0 && dayOfMonth(t-float64(f.Day)) == 1,
			len(f.Slots) > 0 && t >= f.Since && slices.Contains(f.Slots, f.Cycle.Slot(t)):
			values[i] = 1
		}
	}
	return values
}

// Months returns the first day of the calendar's month (1), quarter (3) or the like
// in which a time lies, and that of the next.
func Months(t float64, months int) (from, to float64) {
	date := dates.Time(t)
	from = monthStart(t, -int(modulo(int64(12*date.Year()+int(date.Month())-1), int64(months))))
	return from, monthStart(from, months)
}

// Weekday is 0 for Monday and 6 for Sunday.
func Weekday(t float64) int {
	const thursday = 3 // on which 1970 began
	return int(modulo(int64(math.Floor(t))+thursday, 7))
}
