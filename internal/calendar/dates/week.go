package dates

import (
	"math"
	"strings"
	"time"
)

// WeekForm says how a column writes its ISO weeks. It is empty for other dates.
type WeekForm string

// The forms, each named by the first week of 2006.
const (
	MarkedWeeks  WeekForm = "2006-W01"
	CompactWeeks WeekForm = "200601"
	DashedWeeks  WeekForm = "2006-01"
)

var weekFormats = map[WeekForm]string{MarkedWeeks: "%04d-W%02d", CompactWeeks: "%04d%02d", DashedWeeks: "%04d-%02d"}

// WeekFormOf returns the form of a text that has been read as a week.
func WeekFormOf(text string) WeekForm {
	if strings.ContainsAny(text, "Ww") {
		return MarkedWeeks
	}
	return DashedWeeks
}

// Monday returns the days of an ISO week's first day, if the year has that week.
func Monday(year, week int) (days float64, ok bool) {
	inFirstWeek := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	sinceMonday := (int(inFirstWeek.Weekday()) + 6) % 7
	monday := inFirstWeek.AddDate(0, 0, 7*(week-1)-sinceMonday)
	y, w := monday.ISOWeek()
	return Days(monday), y == year && w == week && year > 0
}

// FromWeekDigits converts a number such as 202352, in the years 1800 to 2199, to days.
func FromWeekDigits(v float64) (days float64, ok bool) {
	if !(v >= 180001 && v < 220001) || v != math.Floor(v) {
		return 0, false
	}
	return Monday(int(v)/100, int(v)%100)
}

// MarkWeek rewrites 2023-52 or 2023/52 as 2023-W52, and returns any other text as it is.
func MarkWeek(text string) string {
	if _, n := leadingNumber(text); n != 4 || len(text) < len("2023-1") || len(text) > len("2023-52") || !strings.ContainsAny(text[4:5], "-/") {
		return text
	}
	return text[:4] + "-W" + text[5:]
}

// readWeekDate reads 2023-W52 or 2023W52, perhaps with a day from 1 to 7 after it.
func readWeekDate(date string, c timeOfDay) (Reading, bool) {
	year, n := leadingNumber(date)
	rest := strings.TrimLeft(date[n:], "-/ ")
	if n != 4 || rest == "" || rest[0]|0x20 != 'w' {
		return noDate, false
	}
	week, n := leadingNumber(rest[1:min(3, len(rest))])
	days, ok := Monday(year, week)
	day := strings.TrimPrefix(rest[1+n:], "-")
	switch {
	case !ok:
		return noDate, false
	case len(day) == 1 && day >= "1" && day <= "7":
		days += float64(day[0] - '1')
	case day != "":
		return noDate, false
	}
	days = Days(Time(days).Add(c.sinceMidnight - c.offset.duration()))
	return Reading{DayFirst: days, MonthFirst: days, Offset: c.offset, Week: day == ""}, true
}
