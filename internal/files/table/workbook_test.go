package table

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/calendar/dates"
)

// handmade is a workbook as XML, for what excelize does not write. Its style 1 has
// the format of that id and code. A row is its cells: a number, or XML after "<c".
type handmade struct {
	book, name, code, after string
	id                      int
	rows                    [][]string
}

func (h handmade) packed(t *testing.T) string {
	var sheet, packed strings.Builder
	for _, row := range h.rows {
		sheet.WriteString("<row>")
		for _, c := range row {
			switch {
			case strings.Contains(c, ">"):
				fmt.Fprintf(&sheet, "<c %s</c>", c)
			case c >= "a":
				fmt.Fprintf(&sheet, `<c t="inlineStr"><is><t>%s</t></is></c>`, c)
			default:
				fmt.Fprintf(&sheet, "<c><v>%s</v></c>", c)
			}
		}
		sheet.WriteString("</row>")
	}
	const links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const spaces = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + links + `"`
	link := func(kind, target string) string {
		return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
			fmt.Sprintf(`<Relationship Id="a" Type="%s/%s" Target="%s"/></Relationships>`, links, kind, target)
	}
	w := zip.NewWriter(&packed)
	for name, content := range map[string]string{
		"_rels/.rels":                link("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": link("worksheet", "/xl/worksheets/data.xml"),
		"xl/workbook.xml":            fmt.Sprintf(`<workbook %s>%s<sheets><sheet name="S%s" sheetId="1" r:id="a"/></sheets></workbook>`, spaces, h.book, h.name),
		"xl/worksheets/data.xml":     fmt.Sprintf(`<worksheet %s><sheetData>%s</sheetData>%s</worksheet>`, spaces, &sheet, h.after),
		"xl/styles.xml": fmt.Sprintf(`<styleSheet %s><numFmts><numFmt numFmtId="%d" formatCode="%s"/></numFmts>`+
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="%[2]d"/></cellXfs></styleSheet>`, spaces, h.id, h.code),
	} {
		part, err := w.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(part, content)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return packed.String()
}

func inStyle(v string) string { return `s="1"><v>` + v + "</v>" }

func TestWorkbookDays(t *testing.T) {
	const calc, mac = `<fileVersion appName="Calc"/>`, `<workbookPr date1904="1"/>`
	for _, c := range []struct {
		handmade
		cell, want string
	}{
		{handmade{id: 14}, inStyle("59"), "1900-02-28"},
		{handmade{id: 14}, inStyle("61"), "1900-03-01"},
		{handmade{id: 14}, inStyle("-18260"), "1850-01-01"},
		{handmade{id: 14, book: calc}, inStyle("2"), "1900-01-01"},
		{handmade{id: 34}, inStyle("61"), "1900-03-01"},
		{handmade{book: mac}, "43830", "2024-01-01"},
		{handmade{id: 2, code: "yyyy-mm-dd"}, inStyle("100"), "1900-04-09"},
		{handmade{id: 164, code: "[$-F800]dddd"}, inStyle("100"), "1900-04-09"},
		{handmade{name: strings.Repeat("long", 10)}, "45292", "2024-01-01"},
	} {
		c.rows = [][]string{{"date", "y"}, {c.cell, "1"}}
		l := mustLoad(t, c.packed(t), Options{})
		assert.Equal(t, Date, l.Columns[0].Kind)
		assert.Equal(t, c.want, dates.Format(l.x[0]), c)
	}
	redefined := handmade{id: 14, code: "0.00", rows: [][]string{{"x", "y"}, {"1", inStyle("100")}}}
	assert.Equal(t, []float64{100}, mustLoad(t, redefined.packed(t), Options{}).y)
}

func TestWorkbookTimesInAnyLocale(t *testing.T) {
	for _, h := range []handmade{
		{id: 164, code: `[$-409]h:mm\ AM/PM;@`}, {id: 164, code: `[$-F400]h\.mm\.ss`}, {id: 164, code: `[$-x-systime]h AM/PM`}, {id: 32}, {id: 55},
	} {
		h.rows = [][]string{{"date", "time", "y"}, {`t="d"><v>1970-01-02</v>`, inStyle("0.25"), "1"}}
		assert.Equal(t, []float64{1.25}, mustLoad(t, h.packed(t), Options{}).x, h.code)
	}
}

func TestUncalculatedFormulas(t *testing.T) {
	const stale, zero, five = `<calcPr fullCalcOnLoad="1"/>`, "><f>A2</f><v>0</v>", "><f>A3</f><v>5</v>"
	with := func(book, first, second string) string {
		return handmade{book: book, rows: [][]string{{"x", "z", "y"}, {"3", "1", first}, {"7", "4", second}}}.packed(t)
	}
	for _, text := range []string{with(stale, zero, zero), with("", "><f>A2</f><v/>", five), with("", `t="str"><f>A2</f>`, five)} {
		_, err := load(t, text, Options{})
		assert.ErrorContains(t, err, `line 2, column "y": "=…" is a formula that was never calculated`)
		_, err = load(t, text, Options{}, "x", "z")
		assert.NoError(t, err)
	}
	assert.Equal(t, []float64{0, 5}, mustLoad(t, with(stale, zero, five), Options{}).y)
	assert.Equal(t, []float64{0, 0}, mustLoad(t, with("", zero, zero), Options{}).y)
}

func TestTruthsAreNoDefaultTarget(t *testing.T) {
	const yes, no = `t="b"><v>1</v>`, `t="b"><v>0</v>`
	text := handmade{rows: [][]string{{"x", "on", "y", "checked"}, {"3", yes, "5", no}, {"7", no, "4", yes}}}.packed(t)
	assert.Equal(t, []string{"x", "on", "y"}, mustLoad(t, text, Options{}).used)
	l, err := load(t, text, Options{}, "checked")
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 1}, l.y)
}

func TestMergedCellsFillTheirRows(t *testing.T) {
	l := mustLoad(t, handmade{
		rows:  [][]string{{"dose", "y"}, {"5", "1"}, {">", "2"}, {">", "3"}, {">", "4"}, {"9", "6"}, {">", ">"}},
		after: `<mergeCells><mergeCell ref="A2:A4"/><mergeCell ref="A6:A7"/><mergeCell ref="B6:B7"/></mergeCells>`,
	}.packed(t), Options{})
	assert.Equal(t, []float64{5, 5, 5, 9}, l.x)
	assert.Equal(t, []float64{1, 2, 3, 6}, l.y)
	assert.Contains(t, l.Notes[0].Message, "merged")
}

func TestDamagedSheetIsRefused(t *testing.T) {
	_, err := load(t, handmade{rows: [][]string{{"x", "y"}, {"1", "2"}, {"><v>3</w>", "4"}}}.packed(t), Options{})
	assert.ErrorContains(t, err, "not a readable xlsx")
}
