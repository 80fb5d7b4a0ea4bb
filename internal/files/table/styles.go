package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/covary/internal/files/dates"
)

// The letters that end a formatted number to tell its style.
const (
	dateMark    = "d"
	clockMark   = "t"
	percentMark = "p"
)

// markStyles gives the styles of dates, times and percentages a format that ends
// in their mark, and the others none, and reports whether it marked any. Streamed
// rows do not tell a cell's style, and a mark is many times faster to format than a date.
func markStyles(book *excelize.File) (found bool, err error) {
	var marks []string
	for {
		style, err := book.GetStyle(len(marks))
		if err != nil {
			break
		}
		marks = append(marks, markOf(style))
	}
	formats := map[string]*int{"": new(int)}
	for _, mark := range marks {
		if formats[mark] == nil {
			code := `0"` + mark + `"`
			i, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
			if err != nil {
				return false, err
			}
			formats[mark], found = book.Styles.CellXfs.Xf[i].NumFmtID, true
		}
	}
	for i, mark := range marks {
		book.Styles.CellXfs.Xf[i].NumFmtID = formats[mark]
	}
	return found, nil
}

// notCodes matches the quoted text, brackets and escapes of a number format.
var notCodes = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

func markOf(style *excelize.Style) string {
	id, codes := style.NumFmt, ""
	if style.CustomNumFmt != nil {
		id, codes = 0, strings.ToLower(notCodes.ReplaceAllString(*style.CustomNumFmt, ""))
	}
	switch {
	case id >= 14 && id <= 17, id == 22, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58,
		strings.ContainsAny(codes, "yd"), strings.Contains(codes, "mmm"):
		return dateMark
	case id >= 18 && id <= 21, id >= 45 && id <= 47, strings.Contains(codes, ":"):
		return clockMark
	case id == 9, id == 10, strings.Contains(codes, "%"):
		return percentMark
	}
	return ""
}

// spell writes a marked cell as a CSV file would have it, but with all its
// digits. A time stays a number of days unless it follows a date.
func (s *sheet) spell(raw, shown string, before []string) string {
	v, err := strconv.ParseFloat(raw, 64)
	switch {
	case err != nil || raw == shown || math.IsNaN(v) || math.IsInf(v, 0):
	case strings.HasSuffix(shown, dateMark):
		return dates.Format(dates.FromSerial(v, s.from1904))
	case strings.HasSuffix(shown, percentMark):
		// Moving the point is exact, where 0.07 × 100 is not 7.
		percent, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', -1, 64)+"e2", 64)
		return strconv.FormatFloat(percent, 'f', -1, 64) + "%"
	case strings.HasSuffix(shown, clockMark) && len(before) > 0 && v >= 0 && v <= 366:
		if _, ok := dates.Parse(before[len(before)-1], dates.Unknown); ok {
			return spellClock(v)
		}
	}
	return raw
}

// spellClock writes days as hours, minutes and seconds, to the millisecond.
func spellClock(days float64) string {
	ms := int64(math.Round(days * 86_400_000))
	return strings.TrimSuffix(fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000), ".000")
}
