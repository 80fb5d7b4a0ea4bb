package table

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/covary/internal/calendar/dates"
)

// FuzzRead checks that any bytes give an error, or finite values on rising lines.
func FuzzRead(f *testing.F) {
	for i, seed := range []string{
		clean, rows, "sep=;\nTitle\n\nd;y\n[s];%\n01.02.2024;1.234,5 €\n13.02.2024;(7 €)\nTotal;3\n",
		"# a b\n1 2\n3 NA\n", "n,d,y\n\"a\n\"\"b\",5 Jan 2023 1:02:03.5 PM +01:00,1e3\n", "\xff\xfe1\x00,\x002\x00",
		"| a | b |\n|---|---|\n| 2020-Q1 | 2 |\n",
	} {
		f.Add(seed, uint8(i*37))
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		o := Options{KeepText: true, Decimal: []rune{0, 0, '.', ','}[flags&3]}
		o.DateOrder = []dates.Order{"", dates.DayFirst, dates.MonthFirst, dates.YearFirst}[flags>>2&3]
		if skip := int(flags >> 4 & 3); skip > 0 {
			skip--
			o.Skip = &skip
		}
		if named := flags&64 != 0; flags&128 != 0 {
			o.Header = &named
		}
		l, err := load(t, text, o)
		if err != nil {
			return
		}
		for _, v := range append(l.x, l.y...) {
			require.False(t, math.IsNaN(v) || math.IsInf(v, 0))
		}
		require.IsIncreasing(t, l.lines)
	})
}
