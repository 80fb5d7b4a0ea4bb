package table

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
)

// lined writes a file's lines on one line of source.
func lined(text string) string { return strings.ReplaceAll(text, " / ", "\n") + "\n" }

func TestDoubtfulFilesAreRefused(t *testing.T) {
	for want, texts := range map[string][]string{
		"add a name for each column": {
			"site,temp,sales / A,20,1,200 / B,25,1,350 / C,22,2,100", "site,x,y / A,10,20,5 / B,11,25,1",
			`"site","x","y" / A,10,20,5 / B,11,25,1`, "day;temp / 1;20;5 / 2;25;1", "day\ttemp / 1\t20\t5 / 2\t25\t1",
			"day sales / 1 1 200 / 2 1 350", "year sales / 2020 1 200 / 2021 1 350",
		},
		`{DateOrder: "dmy"}, mdy or ymd`: {
			"d,y / 24/01/01,1 / 24/01/02,2 / 24/01/28,3", "d,y / 23.12.30,1 / 23.12.31,2 / 24.01.01,3", "d,y / 10/01/08,1 / 10/01/15,2",
		},
		"a day or a year":      {"d,y / Jan-29,1 / Jan-30,2 / Jan-31,3 / Feb-01,4", "d,y / Jan-01,1 / Jan-15,2 / Feb-01,3"},
		"a span of two years":  {"d,y / 2008-09,1 / 2009-10,2 / 2010-11,3 / 2011-12,4", "d,y / 2008/09,1 / 2009/10,2"},
		`"#1" is not a number`: {"id,x / #1,1 / #2,2 / 3,3"},
	} {
		for _, text := range texts {
			_, err := load(t, lined(text), Options{})
			assert.ErrorIs(t, err, fault.ErrData, text)
			assert.ErrorContains(t, err, want, text)
		}
	}
}

func TestDoubtfulDatesThatAreClear(t *testing.T) {
	for text, first := range map[string]string{
		"d,y / 24/01/01,1 / 25/01/01,2 / 26/01/01,3": "2001-01-24",
		"d,y / 15/11/23,1 / 15/12/23,2 / 15/01/24,3": "2023-11-15",
		"d,y / Nov-23,1 / Dec-23,2 / Jan-24,3":       "2023-11-01",
		"d,y / Jan-49,1 / Jan-50,2":                  "1949-01-01",
		"d,y / Q1-20,1 / Q1-21,2":                    "2020-01-01",
		"d,y / 2008-09,1 / 2008-10,2":                "2008-09-01",
		"d,y / 2008-09,1":                            "2008-09-01",
		"period,y / 20240130,1 / 20240201,2":         "2024-01-30",
		"month,y / 202312,1 / 202401,2":              "2023-12-01",
	} {
		assert.Equal(t, first, dates.Format(mustLoad(t, lined(text), Options{}).x[0]), text)
	}
	l := mustLoad(t, lined("d,y / 70/01/02,1 / 70/01/03,2"), Options{DateOrder: dates.YearFirst})
	assert.Equal(t, []float64{1, 2}, l.x)
}

func TestDecisionsAreReported(t *testing.T) {
	for text, want := range map[string]struct {
		x    []float64
		said string // in a note or a warning; empty if there is none
	}{
		`"x","y" / "7",5,1 / "3",8,2`: {[]float64{5, 8}, "R's row names"},

		"name,x,y / a,1,2 / b,2,5.5 / Total,3,7.5 / c,3,4.1 / d,5,1 / Total,8,5.1": {[]float64{1, 2, 3, 5}, "line 4 as totals"},
		"name,x,y / Total,8,7 / a,3,2 / b,5,5":                                     {[]float64{3, 5}, "line 2 above"},
		"name,x,y / Total,8,9 / a,3,2 / b,5,5":                                     {[]float64{8, 3, 5}, "used line 2 as data"},
		"name,x,y / a,3,2 / b,5,5 / Total (all sites),8,9":                         {[]float64{3, 5}, "line 4 below"},
		"x,name,y / 3,a,3 / 4,b,5.5 / 7,Total,8.5":                                 {[]float64{3, 4}, "line 4 as totals"},
		"x;y / 3;1,5 / 4;2,5 / Subtotal north;4 / 9;1":                             {[]float64{3, 4, 9}, "line 4 as totals"},
		"firm,x,y / BP,3,2 / Shell,5,5 / Total,4,6 / Eni,1,1":                      {[]float64{3, 5, 4, 1}, "used line 4 as data"},
		"what,x,y / Total N,3,2 / Total N,5,2 / Total N,6,4":                       {[]float64{3, 5, 6}, ""},
		"what,x,y / a,3,2 / b,5,2 / Totally,6,4":                                   {[]float64{3, 5, 6}, ""},

		"date,sunrise,y / 1970-01-02,6:00,1 / 1970-01-03,6:00 PM,2":   {[]float64{1, 0.25, 2, 0.75}, `did not join column "sunrise"`},
		"date,lap time,y / 1970-01-02,6:00,1 / 1970-01-03,36:00:00,2": {[]float64{1, 0.25, 2, 1.5}, "counts them in days"},
		"date,Time (UTC),y / 1970-01-02,6:00,1 / 1970-01-03,12:00,2":  {[]float64{1.25, 2.5}, "took the time of day"},
		"20240131,1 / 20240201,2":                                     {[]float64{20240131, 20240201}, "used as plain numbers"},
		"x,y / 202312,1 / 202401,2":                                   {[]float64{202312, 202401}, "used as plain numbers"},
		"x,y / 202312,1 / 202313,2":                                   {[]float64{202312, 202313}, "use {Weeks}"},
		"x,y / 202312,1 / 202354,2":                                   {[]float64{202312, 202354}, ""},
		"id,x,y / #1,4,1 / #2,7,2":                                    {[]float64{4, 7}, "read lines 2-3 as data"},
		"id;x;y / a;3;1 / #b;4;1 / # c;5;1 / #remark / d;7;2":         {[]float64{3, 4, 7}, "lines 4-5 among"},
		"x,y / #1,1 / #2,2 / 3,3":                                     {[]float64{3}, "lines 2-3 above"},
		"dose,x,y / 5 mg,4,1 / 10 g,7,2":                              {[]float64{4, 7}, `"5 mg" looks like a number with a unit`},
		"temp,x,y / -5.5°C,4,1 / 10°C,7,2":                            {[]float64{-5.5, 4, 10, 7}, "dropped the unit °C"},
		"type,x,y / 1Fam,4,1 / 1Fam,7,2":                              {[]float64{4, 7}, ""},
		",x,y / 1207,4,1 / 3,7,2":                                     {[]float64{4, 7}, ""},
		",x,y / 2001,4,1 / 2002,7,2":                                  {[]float64{2001, 4, 2002, 7}, ""},
		"rank,x,y / 4th,4,1 / 5th,7,2":                                {[]float64{4, 7}, ""},
		"10m_wind,2m_temp / 4,1 / 7,2":                                {[]float64{4, 7}, ""},
		"Ages / 0-4,5-9 / 4,1 / 7,2":                                  {[]float64{4, 7}, "line 1 above"},
	} {
		t.Run(text, func(t *testing.T) {
			l := mustLoad(t, lined(text), Options{})
			assert.Equal(t, want.x, l.x)
			said := l.notes + l.warnings
			assert.Contains(t, said, want.said)
			assert.Equal(t, want.said == "", said == "", said)
		})
	}
}

func TestHashedRowsBeyondTheSample(t *testing.T) {
	l := mustLoad(t, "id,x,y\n"+strings.Repeat("a,1,2\n", 2*sampleRecords)+"#b,3,4\n", Options{})
	assert.Equal(t, []float64{2, 4}, l.y[2*sampleRecords-1:])
}

func TestAColumnForEachPeriod(t *testing.T) {
	for _, periods := range []string{"2001,2002,2003", "2024-01,2024-02,2024-03"} {
		text := lined("Source,A bank /  / Updated,2024-07-01 /  / Country,Code," + periods + ", / North,N,5,6,8, / South,S,1,,3, / West,W,4,9,7,")
		table, err := Read(t.Context(), strings.NewReader(text), "f", Options{})
		require.NoError(t, err)
		assert.Equal(t, 3, table.Rows)
		assert.Equal(t, strings.Split(periods, ",")[2], table.Columns[4].Name)
	}
}

func TestKnownNamesFindTheHeader(t *testing.T) {
	for text, rows := range map[string]int{
		"a,b,Y": 0, "a;b;y": 0, "My runs / y,1 /  / a\tb\ty": 0, "a,b,y / water,hot,": 1, "a,b,y / 0.5,2,failed": 1,
		"a;b;y / red wine;dry;": 1, "a,b,y / water,hot,oops / oil,cold,2 /  / milk,cold,": 3, "a,b,y / [m],[s],[kg] / 1,2,3 / Total,2,3": 1,
	} {
		table, err := Read(t.Context(), strings.NewReader(lined(text)), "f", Options{Names: []string{"y", "a"}})
		require.NoError(t, err, text)
		assert.Equal(t, rows, table.Rows, text)
		require.Len(t, table.Columns, 3, text)
		assert.Equal(t, "b", table.Columns[1].Name, text)
	}
	assert.False(t, mustLoad(t, rows, Options{Names: []string{"y"}}).Named)
}
