package dates

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"
)

// Offset is how far a time is ahead of UTC, if that is known.
type Offset struct {
	Seconds int32
	Known   bool
}

func (o Offset) duration() time.Duration { return time.Duration(o.Seconds) * time.Second }

// String gives the offset as in +05:30.
func (o Offset) String() string { return o.in(time.Time{}).Format("-07:00") }

func (o Offset) in(t time.Time) time.Time { return t.In(time.FixedZone("", int(o.Seconds))) }

// Stamp is a time as a file gives it: days in UTC if it has an offset, and
// otherwise on whichever clock the file follows.
type Stamp struct {
	Days   float64
	Offset Offset
}

// Clock is the clock on the wall where some data were taken. On it 09:00 is the
// same part of every day, so a daily cycle does not slip when summer time starts.
// The price is an hour that no row has in spring, and one that two have in autumn.
//
// A clock follows the rules of a zone, or the offsets that the data showed. The
// zero value is UTC.
type Clock struct {
	zone  *time.Location
	spans []span // in order of time
}

// ZoneClock returns the clock that follows a zone's rules.
func ZoneClock(zone *time.Location) Clock {
	if zone == time.UTC {
		return Clock{}
	}
	return Clock{zone: zone}
}

// LoadZone returns the zone with a name such as Europe/Berlin, or a fixed offset
// such as +05:30. A program that must know the names on every system imports time/tzdata.
func LoadZone(name string) (*time.Location, error) {
	if fixed, ok := parseZone(name); ok && fixed == 0 {
		return time.UTC, nil
	} else if ok {
		return time.FixedZone(name, int(fixed/time.Second)), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local { // a saved model must mean the same on every machine
		return nil, fmt.Errorf("%.60q is not a time zone: write one such as Europe/Berlin, America/New_York, UTC or +05:30", name)
	}
	return zone, nil
}

// IsUTC reports whether c is the zero value.
func (c Clock) IsUTC() bool { return c.zone == nil && c.spans == nil }

// OffsetAt returns the clock's offset at a moment given in UTC. Outside the times
// that showed their offsets, the one before holds, or else the first.
func (c Clock) OffsetAt(utc float64) Offset {
	switch {
	case c.zone != nil && InRange(utc):
		_, seconds := Time(utc).In(c.zone).Zone()
		return Offset{int32(seconds), true}
	case c.spans != nil:
		at := Time(utc)
		after := sort.Search(len(c.spans), func(i int) bool { return c.spans[i].from.After(at) })
		return c.spans[max(0, after-1)].offset
	}
	return Offset{}
}

// Local returns what the clock shows at a stamp's time, in days.
func (c Clock) Local(s Stamp) float64 {
	if !s.Offset.Known {
		return s.Days
	}
	return shift(s.Days, c.OffsetAt(s.Days).duration())
}

// UTC returns the moment at which a clock with that offset shows local.
func UTC(local float64, o Offset) float64 { return shift(local, -o.duration()) }

// shift adds to days, and gives a round time the same bits as if it had been parsed.
func shift(days float64, by time.Duration) float64 {
	if by == 0 {
		return days
	}
	if t := Time(days); Days(t) == days {
		return Days(t.Add(by))
	}
	return days + by.Seconds()/secondsPerDay
}

// offsetsShowing returns the offsets under which the clock first and last shows
// local. In the hour that it skips, both are the offset before the change.
func (c Clock) offsetsShowing(local float64) (first, last Offset, shown bool) {
	before, after := c.OffsetAt(local-1), c.OffsetAt(local+1)
	if before == after {
		return before, after, true
	}
	fitsBefore, fitsAfter := c.OffsetAt(UTC(local, before)) == before, c.OffsetAt(UTC(local, after)) == after
	switch {
	case !fitsAfter:
		return before, before, fitsBefore
	case !fitsBefore:
		return after, after, true
	}
	return before, after, true
}

// Skips reports whether the clock never shows local, as when summer time starts.
func (c Clock) Skips(local float64) bool {
	_, _, shown := c.offsetsShowing(local)
	return !shown
}

// Offsets returns the offset of each of a series of local times, which may run
// either way. In the repeated hour, times are in its second pass once they have
// stopped rising.
func (c Clock) Offsets(local []float64) []Offset {
	offsets := make([]Offset, len(local))
	if c.IsUTC() || len(local) == 0 {
		return offsets
	}
	inOrder := slices.All(local)
	if local[0] > local[len(local)-1] {
		inOrder = slices.Backward(local)
	}
	previous, repeating := math.Inf(-1), false
	for i, days := range inOrder {
		first, last, _ := c.offsetsShowing(days)
		repeating = first != last && math.Abs(days-previous) < 1 && (repeating || days <= previous)
		offsets[i], previous = first, days
		if repeating {
			offsets[i] = last
		}
	}
	return offsets
}

// Time returns the moment at which the clock shows local, under one of its offsets.
func (c Clock) Time(local float64, o Offset) time.Time {
	t := Time(local).Add(-o.duration())
	switch {
	case c.zone != nil:
		return t.In(c.zone)
	case c.spans != nil:
		return o.in(t)
	}
	return t
}
