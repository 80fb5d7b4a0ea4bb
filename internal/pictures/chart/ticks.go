package chart

import (
	"math"
	"strconv"
	"time"

	"gonum.org/v1/plot"

	"example.com/covary/internal/calendar/dates"
)

// mostTicks is how many steps an axis may have.
const mostTicks = 8

// RoundTicks marks multiples of 1, 2 or 5 times a power of ten.
type RoundTicks struct{}

// Ticks returns the marks between low and high.
func (RoundTicks) Ticks(low, high float64) []plot.Tick {
	unit := math.Pow(10, math.Floor(math.Log10((high-low)/mostTicks)))
	step := 10 * unit
	for _, multiple := range []float64{5, 2, 1} {
		if (high-low)/(multiple*unit) <= mostTicks {
			step = multiple * unit
		}
	}
	format, digits := byte('g'), 14
	if step >= 1e-4 && step < 1e7 && max(-low, high) < 1e13 {
		format, digits = 'f', max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	}
	var ticks []plot.Tick
	for i := range mostTicks + 1 {
		if v := (math.Ceil(low/step-1e-9) + float64(i)) * step; v <= high+1e-9*step {
			ticks = append(ticks, plot.Tick{Value: min(max(v, low), high), Label: strconv.FormatFloat(v, format, digits, 64)})
		}
	}
	return ticks
}

// LogTicks marks 1, 2 and 5 times the powers of ten, or fewer, on an axis of positive values.
type LogTicks struct{}

// Ticks returns the marks between low and high.
func (LogTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	first, last := math.Log10(low), math.Log10(high)
	if last-first < 1 {
		return RoundTicks{}.Ticks(low, high)
	}
	multiples := []float64{1, 2, 5}
	if last-first > 3 {
		multiples = multiples[:1]
	}
	for power := int(math.Floor(first)); float64(power) <= last; power += 1 + int(last-first)/mostTicks {
		for _, multiple := range multiples {
			v := multiple * math.Pow10(power)
			label := strconv.FormatFloat(v, 'g', 1, 64)
			if power >= -4 && power < 7 {
				label = strconv.FormatFloat(v, 'f', max(0, -power), 64)
			}
			if low <= v && v <= high {
				ticks = append(ticks, plot.Tick{Value: v, Label: label})
			}
		}
	}
	return ticks
}

// LongitudeTicks marks round degrees on an axis that may run past the date line.
type LongitudeTicks struct{}

// Ticks returns the marks between low and high, named from −180 to 180.
func (LongitudeTicks) Ticks(low, high float64) []plot.Tick {
	if high-low < 100 && low >= -180 && high <= 180 {
		return RoundTicks{}.Ticks(low, high)
	}
	const unit = 3 // so that wide maps have steps of 15, 30 or 60 degrees
	ticks, scale := RoundTicks{}.Ticks(low, high), 1.0
	if high-low >= 100 {
		ticks, scale = RoundTicks{}.Ticks(low/unit, high/unit), unit
	}
	for i, tick := range ticks {
		degrees := scale * tick.Value
		ticks[i] = plot.Tick{Value: degrees, Label: strconv.FormatFloat(math.Remainder(degrees, 360), 'g', 10, 64)}
	}
	return ticks
}

// DateTicks marks round dates or times on an axis of days since 1970.
type DateTicks struct{}

// Ticks returns the marks between low and high.
func (DateTicks) Ticks(low, high float64) []plot.Tick {
	const daysPerMonth, secondsPerDay = 30.44, 86400
	span := high - low
	if !dates.InRange(low) || !dates.InRange(high) || span*secondsPerDay < 2 {
		return RoundTicks{}.Ticks(low, high)
	}
	for _, seconds := range []int64{1, 5, 15, 30, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600,
		secondsPerDay, 2 * secondsPerDay, 7 * secondsPerDay, 14 * secondsPerDay} {
		if step := float64(seconds) / secondsPerDay; span/step <= mostTicks {
			return clockTicks(low, high, time.Duration(seconds)*time.Second)
		}
	}
	months := 12 * 2000
	for _, m := range []int{1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000} {
		if span/daysPerMonth/float64(m) <= mostTicks {
			months = min(months, m)
		}
	}
	return calendarTicks(low, high, months)
}

// clockTicks gives the date once, and again wherever it changes.
func clockTicks(low, high float64, step time.Duration) (ticks []plot.Tick) {
	lastDate := ""
	for t := dates.Time(low).Truncate(step); dates.Days(t) <= high; t = t.Add(step) {
		if dates.Days(t) < low {
			continue
		}
		date, label := t.Format(time.DateOnly), t.Format("15:04")
		switch {
		case step >= 24*time.Hour:
			label = date
		case step < time.Minute:
			label = t.Format(time.TimeOnly)
		}
		if step < 24*time.Hour && date != lastDate {
			label += "\n" + date
		}
		ticks, lastDate = append(ticks, plot.Tick{Value: dates.Days(t), Label: label}), date
	}
	return ticks
}

func calendarTicks(low, high float64, months int) (ticks []plot.Tick) {
	layout := "Jan 2006"
	if months >= 12 {
		layout = "2006"
	}
	for month := dates.Time(low).Year() * 12 / months * months; ; month += months {
		t := time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC)
		if days := dates.Days(t); days > high {
			return ticks
		} else if days >= low {
			ticks = append(ticks, plot.Tick{Value: days, Label: t.Format(layout)})
		}
	}
}
