package dates

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// Follow returns the clock for data that are to be fitted: that of the zone, unless
// that is nil, and otherwise the one that their offsets show. The note, which may be
// empty, tells the user what was decided.
func Follow(stamps []Stamp, zone *time.Location) (c Clock, note string) {
	if !slices.ContainsFunc(stamps, func(s Stamp) bool { return s.Offset.Known || s.Days > math.Floor(s.Days) }) {
		return Clock{}, "" // dates alone are the same on every clock
	}
	if zone != nil {
		c = ZoneClock(zone)
		return c, "follows the clock of " + zone.String() + c.skipped(stamps)
	}
	c, ok := ClockOf(stamps)
	switch {
	case !ok:
		return c, "its offsets are not those of one place, so it follows UTC (--time-zone names another clock)"
	case c.IsUTC():
		return c, ""
	}
	return c, fmt.Sprintf("follows the local clock, and takes it to stay at %s (--time-zone knows its changes to come)", c.spans[len(c.spans)-1].offset)
}

// Continue is Follow for further data of a model that has the clock c.
func (c Clock) Continue(stamps []Stamp) (_ Clock, note string) {
	extended, ok := c.Extend(stamps)
	switch {
	case !ok:
		note = "its offsets are not the model's, so the times were put on the model's clock as last seen (--time-zone knows its changes)"
	case len(extended.spans) > len(c.spans):
		note = "took its new offset for a change of the model's local clock"
	}
	return extended, note
}

// skipped points out the first time without an offset that the clock never shows.
func (c Clock) skipped(stamps []Stamp) string {
	for _, s := range stamps {
		if !s.Offset.Known && InRange(s.Days) && c.Skips(s.Days) {
			return fmt.Sprintf(", which skips %s: check that the data follow it", Time(s.Days).Format("2006-01-02 15:04"))
		}
	}
	return ""
}

// OffsetsOf returns the clock's offset at each of a series of stamps.
func (c Clock) OffsetsOf(stamps []Stamp) []Offset {
	local := make([]float64, len(stamps))
	for i, s := range stamps {
		local[i] = c.Local(s)
	}
	offsets := c.Offsets(local)
	for i, s := range stamps {
		if s.Offset.Known {
			offsets[i] = c.OffsetAt(s.Days)
		}
	}
	return offsets
}
