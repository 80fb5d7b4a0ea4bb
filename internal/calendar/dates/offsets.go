package dates

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// span is a stretch of time in which the data kept to one offset.
type span struct {
	from, to time.Time
	offset   Offset
}

// The offsets of one place differ by no more than summer time, and last a while.
const (
	summerTime   = 3600 // seconds
	shortestSpan = 7 * 24 * time.Hour
)

// ClockOf returns the clock that the stamps' offsets show: UTC if there are none,
// or all are zero. If they cannot be those of one place, it returns UTC and false.
func ClockOf(stamps []Stamp) (Clock, bool) {
	spans, ok := joinSpans(nil, stamps)
	if !ok || !slices.ContainsFunc(spans, func(s span) bool { return s.offset.Seconds != 0 }) {
		return Clock{}, ok
	}
	return Clock{spans: spans}, true
}

// Extend returns c with the offsets that further stamps show outside the times
// that it knows. Stamps that cannot be from the same place leave it as it is, and
// give false. A clock with rules has nothing to learn.
func (c Clock) Extend(stamps []Stamp) (Clock, bool) {
	if c.spans == nil {
		return c, true
	}
	fresh := slices.DeleteFunc(slices.Clone(stamps), func(s Stamp) bool { return !s.Offset.Known || c.covers(Time(s.Days)) })
	// Programs write UTC for any place, so zero is a place's own offset only if it has had it before.
	hadZero := slices.ContainsFunc(c.spans, func(s span) bool { return s.offset.Seconds == 0 })
	if !hadZero && slices.ContainsFunc(fresh, func(s Stamp) bool { return s.Offset.Seconds == 0 }) {
		return c, false
	}
	spans, ok := joinSpans(c.spans, fresh)
	if !ok {
		return c, false
	}
	return Clock{spans: spans}, true
}

func (c Clock) covers(t time.Time) bool {
	return slices.ContainsFunc(c.spans, func(s span) bool { return !t.Before(s.from) && !t.After(s.to) })
}

// joinSpans adds stamps to spans, and reports whether all can be from one place.
func joinSpans(spans []span, stamps []Stamp) (joined []span, ok bool) {
	all := make([]Stamp, 0, len(stamps)+2*len(spans))
	for _, s := range spans {
		all = append(all, Stamp{Days(s.from), s.offset}, Stamp{Days(s.to), s.offset})
	}
	all = slices.DeleteFunc(append(all, stamps...), func(s Stamp) bool { return !s.Offset.Known })
	slices.SortStableFunc(all, func(a, b Stamp) int { return cmp.Compare(a.Days, b.Days) })
	for _, s := range all {
		t, n := Time(s.Days), len(joined)
		switch {
		case n > 0 && joined[n-1].offset == s.Offset:
			joined[n-1].to = t
		case n > 0 && (t.Equal(joined[n-1].to) || !withinSummerTime(joined[n-1].offset, s.Offset)),
			n > 1 && t.Sub(joined[n-2].to) < shortestSpan:
			return nil, false
		default:
			joined = append(joined, span{t, t, s.Offset})
		}
	}
	return joined, true
}

func withinSummerTime(a, b Offset) bool {
	return max(a.Seconds-b.Seconds, b.Seconds-a.Seconds) <= summerTime
}

// Agrees reports whether times on c are the same on a zone's clock, as far as c knows.
func (c Clock) Agrees(zone *time.Location) bool {
	ruled := Clock{zone: zone}
	differs := func(s span) bool {
		return ruled.OffsetAt(Days(s.from)) != s.offset || ruled.OffsetAt(Days(s.to)) != s.offset
	}
	if c.spans != nil {
		return !slices.ContainsFunc(c.spans, differs)
	}
	return c.String() == zone.String()
}

// String gives the zone's name, or else each span of one offset as an ISO 8601 interval.
func (c Clock) String() string {
	if c.spans == nil {
		return c.zone.String()
	}
	intervals := make([]string, len(c.spans))
	for i, s := range c.spans {
		intervals[i] = s.offset.in(s.from).Format(time.RFC3339Nano) + "/" + s.offset.in(s.to).Format(time.RFC3339Nano)
	}
	return strings.Join(intervals, " ")
}

// ParseClock is the inverse of [Clock.String].
func ParseClock(text string) (Clock, error) {
	if text == "" || !isDigit(text[0]) {
		zone, err := LoadZone(text)
		return ZoneClock(zone), err
	}
	var stamps []Stamp
	for end := range strings.FieldsSeq(strings.ReplaceAll(text, "/", " ")) {
		t, err := time.Parse(time.RFC3339Nano, end)
		if err != nil {
			return Clock{}, fmt.Errorf("the offsets of a clock are damaged: %w", err)
		}
		stamps = append(stamps, StampOf(t))
	}
	c, ok := ClockOf(stamps)
	if !ok {
		return c, errors.New("the offsets of a clock are not those of one place")
	}
	return c, nil
}

// StampOf returns a time with its offset.
func StampOf(t time.Time) Stamp {
	_, seconds := t.Zone()
	return Stamp{Days(t), Offset{int32(seconds), true}}
}
