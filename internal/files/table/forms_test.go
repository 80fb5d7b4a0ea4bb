package table

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"example.com/covary/internal/calendar/dates"
)

func encoded(t *testing.T, e encoding.Encoding, text string) string {
	text, err := e.NewEncoder().String(text)
	require.NoError(t, err)
	return text
}

func gzipped(t *testing.T, text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return b.String()
}

const (
	rows  = "0.5,1200.25\n2,-3.5\n4.75,7\n"
	clean = "t,débit\n" + rows
)

func TestFormsEqualTheirCleanTwin(t *testing.T) {
	with := func(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(clean) }
	for name, c := range map[string]struct{ text, note string }{
		"clean":                 {text: clean},
		"semicolons":            {text: with(",", ";")},
		"tabs":                  {text: with(",", "\t")},
		"pipes":                 {text: with(",", " | ")},
		"spaces":                {text: with(",", "   ", "\n", " \n  ")},
		"aligned by tabs":       {text: "t\t\tdébit\n0.5\t1200.25\n2\t\t-3.5\n4.75\t7\n"},
		"padding":               {text: with(",", " , ")},
		"quotes":                {text: `"t", "débit"` + "\n" + `"0.5", "1200.25"` + "\n2,\"-3.5\"\n4.75,7"},
		"CRLF":                  {text: with("\n", "\r\n")},
		"CR":                    {text: with("\n", "\r")},
		"BOM":                   {text: "\uFEFF" + clean},
		"UTF-16":                {encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean), "as UTF-16"},
		"UTF-16, big end":       {encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean), "as UTF-16"},
		"padded gzip":           {text: gzipped(t, clean[:9]) + "\x00" + gzipped(t, clean[9:]) + strings.Repeat("\x00", 9000)},
		"R's quotes":            {text: lined(`"n","t","débit" / "a \"b\", c",0.5,1200.25 / "5\"",2,-3.5 / "6\" pipe",4.75,7`)},
		"R's quotes and spaces": {text: lined(`"n" "t" "débit" / "a \"b\" c" 0.5 1200.25 / "5\"" 2 -3.5 / "6\" pipe" 4.75 7`)},
		"backslashes":           {text: lined(`n,m,t,débit / "C:\","D:\",0.5,1200.25 / "{""a"":""\""b\""""}",c,2,-3.5 / "E:\",d,4.75,7`)},
		"one remark":            {with(",", " ", "7\n", "7  Provisional\n"), `end of line 4: "Provisional"`},
		"mostly remarks":        {with(",", " ", "5\n", "5 Provisional\n"), "end of lines 2-3"},
		"remark after a comma":  {with("7\n", "7,see above\n"), "end of line 4"},
		"footnotes":             {with("-3.5", "-3.5*", "7\n", "7#\n"), `"-3.5*" on line 3`},
		"new page":              {"Report\n" + with("2,-", "\nReport\nt,débit\n2,-"), "lines 5-6 among"},
		"Windows-1252":          {encoded(t, charmap.Windows1252, clean), "line 1 is not UTF-8"},
		"gzip":                  {text: gzipped(t, clean)},
		"sep line":              {text: "sep=:\n" + with(",", ":")},
		"blank rows":            {text: "\n" + with("\n", "\n\n  \n,\n")},
		"trailing columns":      {text: with("\n", ",,\n")},
		"decimal commas":        {text: with(",", ";", ".", ",")},
		"commas and spaces":     {text: with(",", " ", ".", ",")},
		"quoted commas":         {text: "t,débit\n\"0,5\",\"1.200,25\"\n2,\"-3,5\"\n\"4,75\",7\n"},
		"thousands":             {text: with("1200.25", `"1,200.25"`)},
		"thin spaces":           {text: with("1200.25", "1\u202f200.25")},
		"apostrophes":           {text: with("1200.25", "1'200.25")},
		"exponents":             {text: with("1200.25", "1.20025E+03", "-3.5", "-0.35D+01")},
		"Unicode minus":         {text: with("-", "−", "7\n", "７\n")},
		"brackets":              {text: with("-3.5", "(3.5)")},
		"trailing minus":        {text: with("-3.5", "3.5-")},
		"NumPy's header":        {text: "# " + with(",", " ")},
		"R's row names":         {"\"t\" \"débit\"\n\"1\" 0.5 1200.25\n\"2\" 2 -3.5\n\"3\" 4.75 7\n", "R's row names"},
		"row index":             {text: ",t,débit\n0,0.5,1200.25\n1,2,-3.5\n2,4.75,7\n"},
		"filtered row index":    {text: ",t,débit\n7,0.5,1200.25\n3,2,-3.5\n12,4.75,7\n"},
		"constant and text":     {text: "site,k,t,débit\n\"a,\n\"\"b\"\"\",9,0.5,1200.25\nc,9,2,-3.5\nd,9,4.75,7\n"},
		"optional last field":   {text: "t,débit,remark\n0.5,1200.25\n2,-3.5,wet\n4.75,7\n"},
		"currency":              {"t,débit\n0.5,\"$1,200.25\"\n2,-$3.5\n4.75,$7\n", "dropped the sign $"},
		"percent":               {"t;débit\n0,5 %;1200,25\n2 %;-3,5\n4,75%;7\n", "dropped the sign %"},
		"a unit in each cell":   {"t;débit\n0,5 s;1200,25\n2s;-3,5\n4,75 s;7\n", "dropped the unit s"},
		"comments":              {"# it's \"new, 1\n#\n" + clean, "lines 1-2 above"},
		"comment among rows":    {with("2,-", "#1,1\n2,-"), "line 3 among"},
		"title":                 {"Report 2024\n\n" + clean, "line 1 above"},
		"padded title":          {"Report,\n,\n" + clean, "line 1 above"},
		"metadata":              {"Station,1234\nSource,Agency\n" + clean, "lines 1-2 above"},
		"units":                 {"t,débit\ns,m³/s\n" + rows, "line 2 above"},
		"repeated header":       {with("2,-", "t,débit\n2,-"), "line 3 among"},
		"total":                 {clean + "Total,1203.75\n", "line 5 below"},
		"footer":                {clean + "\nFrom the agency\nRetrieved,2024-01-01\n", "lines 6-7 below"},
		"row count":             {clean + "(3 rows)\n", "line 5 below"},
		"code fence":            {"```csv\n" + clean + "```\n", "line 1 above"},
		"Markdown":              {"| t | débit |\n|---|---:|\n| 0.5 | 1200.25 |\n| 2 | -3.5 |\n| 4.75 | 7 |\n", "line 2 above"},
	} {
		t.Run(name, func(t *testing.T) {
			l := mustLoad(t, c.text, Options{}, "t", "débit")
			assert.Equal(t, []string{"t", "débit"}, l.used)
			assert.Equal(t, []float64{0.5, 2, 4.75}, l.x)
			assert.Equal(t, []float64{1200.25, -3.5, 7}, l.y)
			assert.Empty(t, l.warnings)
			if c.note == "" {
				assert.Empty(t, l.notes)
			} else {
				assert.Contains(t, l.notes, c.note)
			}
		})
	}
}

func TestWithoutHeader(t *testing.T) {
	for _, text := range []string{rows, "My own data\n" + strings.ReplaceAll(rows, ",", " "), "0,5;1200,25\n2;-3,5\n4,75;7"} {
		l := mustLoad(t, text, Options{})
		assert.False(t, l.Named)
		assert.Equal(t, []string{"column1", "column2"}, l.used)
		assert.Equal(t, []float64{1200.25, -3.5, 7}, l.y)
	}
}

func TestOneColumnOfDecimalCommas(t *testing.T) {
	table, err := Read(t.Context(), strings.NewReader("x\n1,5\n2,25\n"), "f", Options{})
	require.NoError(t, err)
	require.Len(t, table.Columns, 1)
	assert.Equal(t, 2.25, table.Columns[0].Value(1))
}

func TestAmbiguityIsSettled(t *testing.T) {
	yes, two := true, 2
	for name, c := range map[string]struct {
		text string
		o    Options
		x    []float64
	}{
		"thousands by the column":   {text: "x;y\n1,234;1\n2,345,678;2\n", x: []float64{1234, 2345678}},
		"decimals by the column":    {text: "x;y\n1,234;1\n0,5;2\n", x: []float64{1.234, 0.5}},
		"points by the file":        {text: "x;y\n1.234;1,5\n2.345;2\n", x: []float64{1234, 2345}},
		"commas by the file":        {text: "x;y\n1,234;1,5\n2,345;2\n", x: []float64{1.234, 2.345}},
		"three decimals":            {text: "x,y\n1.234,1\n2.345,2\n", x: []float64{1.234, 2.345}},
		"by --decimal comma":        {"x;y\n1,234;1\n2.345;2\n", Options{Decimal: ','}, []float64{1.234, 2345}},
		"by --decimal point":        {"x;y\n1,234;1\n2.345;2\n", Options{Decimal: '.'}, []float64{1234, 2.345}},
		"day first by the column":   {text: "x,y\n01/02/1970,1\n13/01/1970,2\n", x: []float64{31, 12}},
		"month first by the column": {text: "x,y\n01/02/1970,1\n1/13/70,2\n", x: []float64{1, 12}},
		"by --date-order":           {"x,y\n01/02/1970,1\n", Options{DateOrder: dates.MonthFirst}, []float64{1}},
		"dates as digits":           {text: "Date,y\n19700102,1\n19700201,2\n", x: []float64{1, 31}},
		"spreadsheet dates":         {text: "Date,y\n25570,1\n25571.5,2\n", x: []float64{1, 2.5}},
		"decimal years":             {text: "decimal date,y\n1958.2,1\n1958.3,2\n", x: []float64{1958.2, 1958.3}},
		"aligned date and time":     {text: "when  y\n1970-01-02 12:00  1\n1970-01-03 06:00  2\n", x: []float64{1.5, 2.25}},
		"spaced date and time":      {text: "when y\n1970-01-02 12:00 1\n1970-01-03 06:00 2\n", x: []float64{1.5, 2.25}},
		"a column of times":         {text: "day,at,y\n02/01/1970,12:00,1\n13/01/1970,6:00 PM,2\n14/01/1970,,3\n", x: []float64{1.5, 12.75}},
		"Max is not a footer":       {text: "who,x,y\nAl,5,1\nMax,7,2\n", x: []float64{5, 7}},
		"by --header":               {"t,2020\n5,1\n7,2\n", Options{Header: &yes}, []float64{5, 7}},
		"by --skip":                 {"1,1\n\"2\nx,y\n5,1\n7,2\n", Options{Skip: &two}, []float64{5, 7}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.x, mustLoad(t, c.text, c.o).x) })
	}
}
