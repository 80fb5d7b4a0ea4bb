package table

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"example.com/covary/internal/fault"
)

// workbook has a cover sheet, and then a table at B3 below a title.
func workbook(t testing.TB, from1904 bool) string {
	book := excelize.NewFile()
	require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	require.NoError(t, book.SetCellValue("Sheet1", "A1", "Cover"))
	_, err := book.NewSheet("Flow")
	require.NoError(t, err)
	day := func(d, h int) time.Time { return time.Date(1970, 1, d, h, 0, 0, 0, time.UTC) }
	for cell, row := range map[string][]any{
		"B1": {"Gauge 7"},
		"B3": {"day", "flow"},
		"B4": {day(2, 0), 1.234},
		"B5": {day(3, 6), 0.123456789012345},
		"B6": {day(4, 0)},
		"B8": {day(5, 0), 1200},
		"B9": {"Total", 1201.5},
	} {
		require.NoError(t, book.SetSheetRow("Flow", cell, &row))
	}
	for cell, format := range map[string]string{"B4": "d mmm", "C4": `0.0 "days"`, "C5": `[Red]0"%"`} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle("Flow", cell, cell, style))
	}
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	return packed.String()
}

func TestWorkbook(t *testing.T) {
	for sheet, from1904 := range map[string]bool{"": false, " flow": true, "2": false} {
		l := mustLoad(t, workbook(t, from1904), Options{Sheet: sheet})
		assert.Equal(t, []string{"day", "flow"}, l.used)
		assert.Equal(t, Date, l.Columns[0].Kind)
		assert.Equal(t, []float64{1, 2.25, 4}, l.x)
		assert.Equal(t, []float64{1.234, 0.123456789012345, 1200}, l.y)
		assert.Equal(t, []int{4, 5, 8}, l.lines)
		assert.Contains(t, l.Notes[1].Message, "line 9 below")
	}
}

func TestWorkbookFaults(t *testing.T) {
	packed := workbook(t, false)
	for want, c := range map[string]struct{ text, sheet string }{
		`one of "Sheet1", "Flow"`: {packed, "Level"},
		"no visible rows":         {packed, "1"},
		"not a readable xlsx":     {packed[:len(packed)/2], ""},
		"{Sheet} is for xlsx":     {clean, "1"},
	} {
		_, err := load(t, c.text, Options{Sheet: c.sheet})
		assert.ErrorIs(t, err, fault.ErrData)
		assert.ErrorContains(t, err, want)
	}
}

// styled is a sheet with a date, a column in some style, and a target.
func styled(t *testing.T, name string, style excelize.Style, values ...float64) string {
	book := excelize.NewFile()
	id, err := book.NewStyle(&style)
	require.NoError(t, err)
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"date", name, "y"}))
	for i, v := range values {
		row := strconv.Itoa(i + 2)
		require.NoError(t, book.SetSheetRow("Sheet1", "A"+row, &[]any{time.Date(1970, 1, 2+i, 0, 0, 0, 0, time.UTC), v, i}))
		require.NoError(t, book.SetCellStyle("Sheet1", "B"+row, "B"+row, id))
	}
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	return packed.String()
}

func TestWorkbookPercentagesAreAsShown(t *testing.T) {
	custom := "0.0%;[Red]-0.0%"
	for _, style := range []excelize.Style{{NumFmt: 9}, {NumFmt: 10}, {CustomNumFmt: &custom}} {
		l := mustLoad(t, styled(t, "rate", style, 0.07, 0.01234, 1, -0.29, 0, 1e-20, 1e20), Options{})
		assert.Equal(t, []float64{1, 7, 2, 1.234, 3, 100, 4, -29, 5, 0, 6, 1e-18, 7, 1e22}, l.x)
		assert.Equal(t, `column "rate": dropped the sign % and kept the numbers as written`+"\n", l.notes)
	}
}

func TestWorkbookTimesJoinTheirDates(t *testing.T) {
	custom := "hh:mm"
	for _, style := range []excelize.Style{{NumFmt: 18}, {NumFmt: 21}, {NumFmt: 46}, {CustomNumFmt: &custom}} {
		assert.Equal(t, []float64{1.25, 2, 3.75}, mustLoad(t, styled(t, "time", style, 0.25, 0, 0.75), Options{}).x)
		assert.Equal(t, []float64{1, 0.25, 2, 0, 3, 0.75}, mustLoad(t, styled(t, "sunrise", style, 0.25, 0, 0.75), Options{}).x)
	}
}

func TestHiddenRowsAndColumns(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"x", "y", "helper"}, {1, 5, 9}, {2, 600, 8}, {4, 7, 3}} {
		require.NoError(t, book.SetSheetRow("Sheet1", "B"+strconv.Itoa(i+1), &row))
	}
	require.NoError(t, book.SetColVisible("Sheet1", "D", false))
	require.NoError(t, book.SetRowVisible("Sheet1", 3, false))
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	l := mustLoad(t, packed.String(), Options{})
	assert.Equal(t, []float64{5, 7}, []float64{l.Columns[1].Value(0), l.Columns[1].Value(1)})
	assert.Equal(t, "hidden", l.Columns[2].Aside())
	assert.Contains(t, l.Notes[0].Message, "skipped 1 hidden row (line 3)")
}
