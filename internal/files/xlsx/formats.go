package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"example.com/covary/internal/calendar/dates"
)

// Uncalculated stands for a formula whose result the workbook does not hold.
const Uncalculated = "=…"

// format is what a number is shown as.
type format uint8

const (
	plain format = iota
	date
	clock
	dateOrClock // by the language in which the workbook is opened
	percent
)

// formats returns the format of each cell style. A workbook may redefine a built-in one.
func (b *Book) formats() map[int]format {
	styles, codes, formats := b.file.Styles, map[int]string{}, map[int]format{}
	if styles == nil || styles.CellXfs == nil {
		return nil
	}
	if styles.NumFmts != nil {
		for _, f := range styles.NumFmts.NumFmt {
			codes[f.NumFmtID] = f.FormatCode
		}
	}
	for i, style := range styles.CellXfs.Xf {
		if style.NumFmtID != nil {
			formats[i] = formatOf(*style.NumFmtID, codes[*style.NumFmtID])
		}
	}
	return formats
}

// notCodes matches the quoted text, brackets and escapes of a number format, and the name of the default one.
var notCodes = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|standard`)

// formatOf goes by a format's code or, if it has none, its number (ECMA-376 part 1, 18.8.30).
func formatOf(id int, code string) format {
	if code != "" {
		id, code = 0, notCodes.ReplaceAllString(strings.ToLower(code), "")
	}
	switch {
	case id == 34, id == 35, id == 52, id == 53, id == 55, id == 56:
		return dateOrClock
	case id >= 14 && id <= 17, id == 22, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58, id >= 71 && id <= 74, id == 77, id == 81,
		strings.ContainsAny(code, "yd"), strings.Contains(code, "mmm"):
		return date
	case id >= 18 && id <= 21, id == 32, id == 33, id >= 45 && id <= 47, id >= 75 && id <= 80, strings.ContainsAny(code, ":h"):
		return clock
	case id == 9, id == 10, id == 67, id == 68, strings.Contains(code, "%"):
		return percent
	}
	return plain
}

// spell writes the last of some cells as a CSV file would have it, but with all
// its digits. A time stays a number of days unless it follows a date.
func (b *Book) spell(x cell, shown format, cells []string) string {
	last := len(cells) - 1
	v, err := strconv.ParseFloat(cells[last], 64)
	switch {
	case x.isUncalculated():
		return Uncalculated
	case err != nil || math.IsNaN(v) || math.IsInf(v, 0):
	case x.Type == "b":
		return strings.ToUpper(strconv.FormatBool(v != 0))
	case x.Type != "" && x.Type != "n": // text that looks like a number
	case shown == date, shown == dateOrClock && v >= 1:
		return dates.Format(dates.FromSerial(v, b.Epoch))
	case shown == percent:
		// Moving the point is exact, where 0.07 × 100 is not 7.
		hundredths, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', -1, 64)+"e2", 64)
		return strconv.FormatFloat(hundredths, 'f', -1, 64) + "%"
	case (shown == clock || shown == dateOrClock) && last > 0 && v >= 0 && v <= 366:
		if _, ok := dates.Parse(cells[last-1], dates.Unknown); ok {
			ms := int64(math.Round(v * 86_400_000))
			return strings.TrimSuffix(fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000), ".000")
		}
	}
	return cells[last]
}
