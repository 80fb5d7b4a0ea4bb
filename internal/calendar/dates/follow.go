package dates

import (
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/covary/internal/fault"
)

var nameZone = fault.Use("TimeZone", "")

// Follow returns the clock for data that are to be fitted: that of the zone, unless
// that is nil, and otherwise the one that their offsets show. The note, which may be
// empty, tells the user what was decided.
func Follow(stamps []Stamp, zone *time.Location) (c Clock, note fault.Warning) {
	if !slices.ContainsFunc(stamps, func(s Stamp) bool { return s.Offset.Known || s.Days > math.Floor(s.Days) }) {
		return Clock{}, note // dates alone are the same on every clock
	}
	if zone != nil {
		c = ZoneClock(zone)
		return c, fault.Warn(fault.Reading, "follows the clock of %v%s", zone, c.skipped(stamps))
	}
	c, ok := ClockOf(stamps)
	switch {
	case !ok:
		return c, fault.Warn(fault.Reading, "its offsets are not those of one place, so it follows UTC (%v names another clock)", nameZone)
	case c.IsUTC():
		return c, note
	}
	return c, fault.Warn(fault.Reading, "follows the local clock, and takes it to stay at %s (%v knows its changes to come)", c.spans[len(c.spans)-1].offset, nameZone)
}

// Continue is Follow for further data of a model that has the clock c.
func (c Clock) Continue(stamps []Stamp) (_ Clock, note fault.Warning) {
	extended, ok := c.Extend(stamps)
	switch {
	case !ok:
		note = fault.Warn(fault.Reading, "its offsets are not the model's, so the times were put on the model's clock as last seen (%v knows its changes)", nameZone)
	case len(extended.spans) > len(c.spans):
		note = fault.Warn(fault.Reading, "took its new offset for a change of the model's local clock")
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
