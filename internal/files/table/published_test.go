package table

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/fault"
)

func TestMarkersOfMissingValues(t *testing.T) {
	l := mustLoad(t, lined("x;y / 1;***** / 2;5,5 / 3;-999,0 / #SPILL!;1 / 4;#CALC! / 5;m / 6;-999 / 7;999"), Options{Missing: []string{"*****", "-999", "M"}})
	assert.Equal(t, []float64{5.5, 999}, l.y)
}

func TestValuesThatStandApart(t *testing.T) {
	const rain = "3.1 0.4 7 2.2 9.5 0 0 0.1 4 6.3 12"
	for values, suspect := range map[string]string{
		rain + " -0.99 -0.99": "-0.99", rain + " 9999": "9999", rain + " -32768 -32768": "-32768", rain + " 77 77 77": "77",
		rain: "", rain + " 77 77": "", rain + " 25 25 25": "", rain + " -0.99": "", "0 0 0 51 52 53 54 55 56 57 58": "", "1 1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 2 2": "",
		"1 1 2 2 3 3 4 4 5 5 6 6 7 7 8 8 100 100": "", "99 99 98 97 95 94 93 92 91 90": "", "-99 -99": "",
	} {
		text := "x,y\n"
		for i, v := range strings.Fields(values) {
			text += fmt.Sprintf("%d,%s\n", i, v)
		}
		said := mustLoad(t, text, Options{}).warnings
		if suspect == "" {
			assert.Empty(t, said, values)
		} else {
			assert.Contains(t, said, fmt.Sprintf("{Missing: %q}", suspect), values)
		}
	}
}

func TestOnlyTheFirstTableIsRead(t *testing.T) {
	for text, line := range map[string]int{
		"Land / Year,Jan / 2002,1 / 2003,2 / Ocean / Year,Jan / 2002,5 / 2003,6":        6,
		"Year,Jan / 2002,1 / 2003,2 /  / Depth,Salt / 10,5 / 20,6":                      5,
		"Year Jan / 2002 1 / 2003 2 / 2004 NA /  / At sea / Year Depth Salt / 2002 5 6": 7,
	} {
		l := mustLoad(t, lined(text), Options{})
		assert.Equal(t, []float64{1, 2}, l.y, text)
		assert.Contains(t, l.warnings, fmt.Sprintf("line %d heads another ({Skip: \"%d\"}", line, line-1))
		skip := line - 1
		assert.Contains(t, mustLoad(t, lined(text), Options{Skip: &skip}).y, 6.0)
	}
}

func TestGapsAndPagesEndNoTable(t *testing.T) {
	for _, text := range []string{"who,x,y / Al,5,1 /  / Bo,NA,NA / Cy,7,2", "Year Jan / 2002 1 /  / Year Jan / 2003 2"} {
		assert.Equal(t, []float64{1, 2}, mustLoad(t, lined(text), Options{}).y, text)
	}
}

func TestStationFile(t *testing.T) {
	l, err := load(t, `Somewhere
Location 507800E 176700N, Lat 51.479 Lon -0.449, 25m amsl
Estimated data is marked with a * after the value.
   yyyy  mm   tmax      af     sun
              degC    days   hours
   1948   1    8.9     ---     ---
   1948   2    7.9*      3    54.8
   1948   3   14.2       0    48.4#  Provisional
Site closed
`, Options{}, "mm", "tmax")
	require.NoError(t, err)
	assert.Equal(t, []float64{8.9, 7.9, 14.2}, l.y)
}

func TestNilAndJunkAreRefused(t *testing.T) {
	_, err := Read(t.Context(), nil, "f", Options{})
	assert.ErrorIs(t, err, fault.ErrData)
	_, err = Read(t.Context(), rand.NewChaCha8([32]byte{}), "f", Options{}) // which never ends
	assert.ErrorContains(t, err, "not text")
}
