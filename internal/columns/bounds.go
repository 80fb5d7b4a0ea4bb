package columns

import (
	"math"
	"strconv"
	"strings"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// ParseBounds reads the bounds of a target: "LO:HI", where either may be left out, or "none", or "".
func ParseBounds(text string) (low, high *float64, none bool, err error) {
	text = strings.TrimSpace(text)
	if text == "" || strings.EqualFold(text, "none") {
		return nil, nil, text != "", nil
	}
	from, to, ok := strings.Cut(text, ":")
	parse := func(end string) *float64 {
		if end = strings.TrimSpace(end); end == "" {
			return nil
		}
		v, err := strconv.ParseFloat(end, 64)
		ok = ok && err == nil && !math.IsNaN(v) && !math.IsInf(v, 0)
		return &v
	}
	low, high = parse(from), parse(to)
	if !ok || (low == nil && high == nil) || (low != nil && high != nil && *low >= *high) {
		return nil, nil, false, fault.Wrong("Bounds", "%s is not LO:HI with LO below HI: write 0:100, or 0: or :100 for one bound, or none", safetext.Quote(text))
	}
	return low, high, false, nil
}
