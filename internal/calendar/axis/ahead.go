package axis

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
)

// Ahead returns the n points that follow those seen, of which there is at least one.
func (s Step) Ahead(seen []float64, n int) ([]float64, error) {
	x, _, err := s.AheadOn(dates.Clock{}, seen, n)
	return x, err
}

// AheadOn is Ahead for times on a clock, and also returns their offsets. Steps of
// up to an hour count the time that passes, so they leave out the hour that the
// clock skips and go twice through the one that it repeats. Longer steps keep their
// time of day, unless the series did not when the clock last changed.
func (s Step) AheadOn(clock dates.Clock, seen []float64, n int) ([]float64, []dates.Offset, error) {
	if n > MaxPoints {
		return nil, nil, fmt.Errorf("%w: the limit is %d steps ahead; take fewer and longer ones", fault.ErrTooLarge, MaxPoints)
	}
	moments, seenOffsets := make([]float64, len(seen)), clock.Offsets(seen)
	for i, local := range seen {
		moments[i] = dates.UTC(local, seenOffsets[i])
	}
	elapses := !clock.IsUTC() && s.months == 0 && (s.size < 1.001/24 || s.keptPace(seen, moments))
	point := s.from(seen)
	if elapses {
		point = s.from(moments)
	}
	x, offsets := make([]float64, 0, n), make([]dates.Offset, 0, n)
	previous := slices.Max(moments)
	for k := 1; len(x) < n; k++ {
		utc := point(k)
		if !elapses && !clock.IsUTC() {
			utc = dates.UTC(utc, clock.Offsets([]float64{utc})[0])
		}
		if !(utc > previous) || math.IsInf(utc, 0) || (s.size == 0 || s.open != nil) && !dates.InRange(utc) {
			return nil, nil, fmt.Errorf("%w: step %d is too small or too far ahead to represent; choose another step, or fewer", fault.ErrData, len(x)+1)
		}
		previous = utc
		offset := clock.OffsetAt(utc)
		if local := clock.Local(dates.Stamp{Days: utc, Offset: offset}); s.open.isOpen(local) {
			x, offsets = append(x, local), append(offsets, offset)
		}
	}
	return x, offsets, nil
}

// keptPace reports whether a step passed between two rows that the clock shows
// as more or less than a step apart.
func (s Step) keptPace(local, utc []float64) bool {
	isStep := func(gap float64) bool { return seconds(math.Abs(gap)) == seconds(s.size) }
	for i := 1; i < len(local); i++ {
		if isStep(utc[i]-utc[i-1]) && !isStep(local[i]-local[i-1]) {
			return true
		}
	}
	return false
}

// from returns the function that gives the k-th point after those seen.
func (s Step) from(seen []float64) func(k int) float64 {
	last := slices.Max(seen)
	switch {
	case s.months > 0:
		day, _ := usualDay(seen)
		return func(k int) float64 { return day(monthStart(last, s.months*k)) + (last - math.Floor(last)) }
	case s.open != nil:
		return func(k int) float64 { return float64(seconds(last)+s.open.tick*int64(k)) / secondsPerDay }
	}
	return func(k int) float64 {
		x := last + s.size*float64(k)
		// Prefer 0.8 to 0.7999999999999999.
		if round, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 14, 64), 64); math.Abs(round-x) < 1e-10*s.size {
			return round
		}
		return x
	}
}
