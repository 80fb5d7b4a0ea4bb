package dates

import (
	"strings"
	"time"
)

// timeOfDay is a time of day and its zone's offset from UTC.
type timeOfDay struct {
	sinceMidnight time.Duration
	offset        Offset
}

// cutTime splits text into its date and the time that follows, if any.
func cutTime(text string) (date string, c timeOfDay, ok bool) {
	start := strings.IndexByte(text, ':')
	if start < 0 {
		return text, timeOfDay{}, true
	}
	for start > 0 && isDigit(text[start-1]) {
		start--
	}
	if start == 0 || !strings.ContainsRune("Tt _", rune(text[start-1])) {
		return "", timeOfDay{}, false
	}
	c, ok = parseTime(text[start:])
	return text[:start-1], c, ok
}

// parseTime reads H:MM[:SS[.fraction]] [AM|PM] [zone].
func parseTime(s string) (c timeOfDay, ok bool) {
	hour, n := leadingNumber(s)
	if n == 0 || n > 2 {
		return c, false
	}
	minute, s, ok := sixtieths(s[n:])
	if !ok || minute > 59 {
		return c, false
	}
	c.sinceMidnight = time.Duration(minute) * time.Minute
	if second, rest, ok := sixtieths(s); ok {
		var part time.Duration
		part, s = fraction(rest)
		c.sinceMidnight += time.Duration(second)*time.Second + part
	}
	s = strings.TrimSpace(s)
	if len(s) >= 2 && s[1]|0x20 == 'm' && (s[0]|0x20 == 'a' || s[0]|0x20 == 'p') {
		if hour > 12 {
			return c, false
		}
		if hour %= 12; s[0]|0x20 == 'p' {
			hour += 12
		}
		s = strings.TrimSpace(s[2:])
	}
	c.sinceMidnight += time.Duration(hour) * time.Hour
	zone, ok := parseZone(s)
	c.offset = Offset{Seconds: int32(zone / time.Second), Known: s != ""}
	return c, ok && c.sinceMidnight <= 24*time.Hour
}

// sixtieths reads a colon and two digits; 60 is a leap second.
func sixtieths(s string) (value int, rest string, ok bool) {
	if !strings.HasPrefix(s, ":") {
		return 0, s, false
	}
	value, n := leadingNumber(s[1:])
	return value, s[1+n:], n == 2 && value <= 60
}

func fraction(s string) (part time.Duration, rest string) {
	if len(s) < 2 || s[0] != '.' && s[0] != ',' || !isDigit(s[1]) {
		return 0, s
	}
	unit := time.Second
	for s = s[1:]; s != "" && isDigit(s[0]); s = s[1:] {
		unit /= 10
		part += time.Duration(s[0]-'0') * unit
	}
	return part, s
}

// parseZone reads Z, UTC, GMT or an offset. Other names are refused, since
// several zones share each of them.
func parseZone(s string) (offset time.Duration, ok bool) {
	if s == "Z" || s == "z" {
		return 0, true
	}
	s = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(s, "UTC"), "GMT"), " UTC")
	if s == "" {
		return 0, true
	}
	hours, n := leadingNumber(s[1:])
	minutes, rest := 0, s[1+n:]
	if n == 4 {
		hours, minutes = hours/100, hours%100
	} else if m, after, ok := sixtieths(rest); ok {
		minutes, rest = m, after
	}
	offset = time.Duration(hours)*time.Hour + time.Duration(minutes)*time.Minute
	if s[0] == '-' {
		offset = -offset
	}
	return offset, (s[0] == '+' || s[0] == '-') && n > 0 && rest == "" && hours <= 14 && minutes < 60
}
