package table

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"golang.org/x/text/encoding/unicode"

	"example.com/covary/internal/fault"
)

func TestFaultsAreNamed(t *testing.T) {
	packed := gzipped(t, clean+strings.Repeat(rows, 5000))
	for name, c := range map[string]struct{ text, want string }{
		"bad first row":             {"x,y\n1,abc 5\n2,6\n3,7\n", `line 2, column "y": "abc 5" is not a number`},
		"bad last row":              {clean + "5,oops\n", `line 5, column "débit": "oops"`},
		"bad last input":            {clean + "oops,5\n", `line 5, column "t": "oops"`},
		"last row all bad":          {clean + "foo,bar\n", `line 5, column "t": "foo"`},
		"bad row after a gap":       {clean + "\n5x,6\n", `line 6, column "t": "5x"`},
		"last row cut short":        {clean + "5", "line 5 (\"5\") has only 1"},
		"text among rows":           {clean + "Total,5\n6,7\n", `line 5, column "t": "Total"`},
		"bad input of several":      {"a,b,y\n1,2,3\n5,x,4\n2,7,1\n", `line 3, column "b"`},
		"mostly bad":                {"a,y\n1,<2\n5,<2\n2,7\n", `line 2, column "y"`},
		"whole numbers cut short":   {"x,y\n1,2\n2,3\n3,4\n4,5\n5", "line 6 (\"5\") has only 1"},
		"units in the target":       {"a,my b,y\n1,5,2 kg\n4,9,3 g\n", `column "y": "2 kg" is not a number`},
		"impossible time":           {"d,t,y\n2023-02-01,10:00,1\n2023-02-01,11:00,1\n2023-02-01,25:00,2\n", `"2023-02-01 25:00" is not a date`},
		"infinity":                  {clean + "5,Inf\n", `"Inf" is not a number`},
		"overflow":                  {clean + "5,1e999\n", `"1e999" is not a number`},
		"hexadecimal":               {clean + "5,0x1p3\n", `"0x1p3" is not a number`},
		"spreadsheet error":         {clean + "#DIV/0!,5\n", `line 5, column "t": "#DIV/0!"`},
		"impossible date":           {"d,y\n2023-02-28,1\n2023-02-30,2\n", `"2023-02-30" is not a date`},
		"number among dates":        {"d,y\n2023-02-27,1\n2023-02-28,1\n5,2\n", `line 4, column "d": "5" is not a date`},
		"comma or thousands":        {"x;y\n1;1,234\n2;2,345\n", "{Decimal"},
		"point or thousands":        {"x;y\n1;1.234\n2;2.345\n", "{Decimal"},
		"950 beside 1.050":          {"x,y\n1,950\n2,1.050\n", "{Decimal"},
		"day or month":              {"d,y\n01/02/2024,1\n01/03/2024,2\n", "{DateOrder"},
		"year or day":               {"d,y\n24-01-15,1\n24-01-16,2\n", "{DateOrder"},
		"both date orders":          {"d,y\n13/02/2024,1\n14/02/2024,1\n02/15/2024,2\n", `line 4, column "d": "02/15/2024" is not in the same notation`},
		"both decimal marks":        {"x;y\n1;1.5\n2;2,5\n3;3.5\n", `line 3, column "y": "2,5"`},
		"a sign on some":            {"x,y\n1,5%\n2,0.06\n3,7%\n", `line 3, column "y": "0.06" is not in the same unit`},
		"bare decimal commas":       {"x,y\n1,5,2,5\n2,5,3,5\n", "has 2 names, but the rows have 4"},
		"one bare comma":            {clean + "5,1,200\n", "line 5 (\"5 1 200\") has 3 fields"},
		"half a header":             {"t,2020\n5,1\n7,2\n", "{Header"},
		"open quote":                {clean + "\"5,6\n7,8\n", "line 5 opens a quote"},
		"open quote in a long file": {"x,y\n1,5\n2,\"6\n" + strings.Repeat("3,7\n", 5000), "line 3 opens a quote"},
		"digits in a bad row":       {"x,y\n5x,6y\n1,2\n3,4\n", `line 2, column "x": "5x"`},
		"two stray quotes":          {"n,x,y\n\"a,1,2\nb,2,3\n\"c,3,4\nd,4,5\n", "line 2 opens a quote"},
		"empty":                     {"", "is empty"},
		"header only":               {"x,y\n", "no rows"},
		"empty target":              {"x,y\n1,\n2,\n", `column "y" has no values`},
		"binary":                    {"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x02", "not text"},
		"UTF-16 with no mark":       {encoded(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), clean), "UTF-16 with no byte-order mark"},
		"junk after gzip":           {packed + "\x00\x00 and more text", "damaged"},
		"a marker":                  {clean + "5,***\n6,***\n", `{Missing: "***"}`},
		"mostly a marker":           {"x,y\n1,3\n" + strings.Repeat("4,M\n", 9), `{Missing: "M"}`},
		"a value in a remark":       {clean + "5,1,or,2\n", "has 4 fields"},
		"a title among rows":        {clean + "Site moved\n6,7\n", "line 5"},
		"old workbook":              {"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"},
		"truncated gzip":            {packed[:len(packed)-20], "cut short"},
		"truncated gzip header":     {packed[:5], "cut short"},
	} {
		t.Run(name, func(t *testing.T) {
			l, err := load(t, c.text, Options{})
			if err == nil {
				err = l.Columns[len(l.Columns)-1].Check()
			}
			require.ErrorIs(t, err, fault.ErrData)
			assert.ErrorContains(t, err, c.want)
			assert.ErrorContains(t, err, "f.csv")
		})
	}
}

func TestFaultBeyondTheSample(t *testing.T) {
	_, err := load(t, clean+strings.Repeat(rows, 6000)+"1,x\n"+rows, Options{})
	assert.ErrorContains(t, err, `line 18005, column "débit": "x"`)
}

func TestUnusedColumnsMayBeBad(t *testing.T) {
	l := mustLoad(t, "a,b,c,y\n1,2,01/02/2024,3\n5,x,,4\n2,7,,1\n", Options{}, "a", "y")
	assert.Equal(t, []float64{1, 5, 2}, l.x)
}

func TestMissingCellsSkipTheirRows(t *testing.T) {
	l := mustLoad(t, "x,y\n1,NA\n2,5\n\n#N/A,6\n4,\n5,nan\n6,7\n", Options{})
	assert.Equal(t, []float64{5, 7}, l.y)
	assert.Equal(t, []int{3, 8}, l.lines)
}

func TestPlaceholdersArePointedOut(t *testing.T) {
	assert.Contains(t, mustLoad(t, clean+"5,-999\n", Options{}).warnings, `line 5, column "débit": -999`)
}

func TestLimits(t *testing.T) {
	for want, text := range map[string]string{
		"line 5 is longer": clean + strings.Repeat("1", MaxLineBytes+10),
		"10000 columns":    strings.Repeat("1,", MaxColumns) + "1\n",
	} {
		_, err := load(t, gzipped(t, text), Options{})
		assert.ErrorIs(t, err, fault.ErrTooLarge)
		assert.ErrorContains(t, err, want)
	}
	_, err := io.ReadAll(&guard{ctx: t.Context(), r: strings.NewReader(clean), limit: 10})
	assert.ErrorIs(t, err, fault.ErrTooLarge)
}

func TestGzipIsRefusedByItsStatedSize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.csv.gz")
	require.NoError(t, os.WriteFile(path, []byte(gzipMark+strings.Repeat(" ", 4<<20)+"\x00\x00\x00\xc0"), 0o600))
	_, err := Open(path)
	assert.ErrorIs(t, err, fault.ErrTooLarge)

	packed := gzipped(t, clean)
	assert.EqualValues(t, len(clean), statedSize(strings.NewReader(packed), int64(len(packed))))
}

func TestLinesAreLimited(t *testing.T) {
	l := lines{scanner: bufio.NewScanner(strings.NewReader("1\n2\n")), number: MaxCells - 1}
	_, err := l.next()
	require.NoError(t, err)
	_, err = l.next()
	assert.ErrorIs(t, err, fault.ErrTooLarge)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Read(ctx, strings.NewReader(clean), "f", Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestWriterDefusesText(t *testing.T) {
	var out strings.Builder
	w := NewWriter(&out)
	w.Text("=1+1", " @SUM(A1)", "-2+3", "＋cmd", "-2.5", "-", "\x1b[31mred", "a,b")
	w.Number(0.1, 1e21, 1500000)
	require.NoError(t, w.EndRow())
	require.NoError(t, w.Flush())
	assert.Equal(t, `'=1+1,' @SUM(A1),'-2+3,'＋cmd,-2.5,-,\x1b[31mred,"a,b",0.1,1e+21,1500000`+"\n", out.String())
}

func BenchmarkRead(b *testing.B) {
	var text strings.Builder
	for i := range 1_000_000 {
		fmt.Fprintf(&text, "%v,%v\n", float64(i)/7, 1/float64(i+3))
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		_, err := Read(b.Context(), strings.NewReader(text.String()), "f", Options{})
		require.NoError(b, err)
	}
}

func TestRowsKeepTheirLinesBeyondTheSample(t *testing.T) {
	var text strings.Builder
	const rows = 15_000
	for i := range rows {
		if fmt.Fprintf(&text, "%d,%d\n", i, -i); i%7001 == 7000 {
			text.WriteString("# note\n\n")
		}
	}
	table, err := Read(t.Context(), strings.NewReader("x,y\n"+text.String()+"Source: a survey\n"), "f", Options{})
	require.NoError(t, err)
	require.Equal(t, rows, table.Rows)
	for i := range rows {
		require.True(t, table.Columns[0].Value(i) == float64(i) && table.Columns[1].Value(i) == float64(-i), i)
	}
	assert.Equal(t, 1+rows+2*2, table.Line(rows-1))
}
