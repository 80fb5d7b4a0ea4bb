package axis

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
)

func TestParseRange(t *testing.T) {
	for text, want := range map[string]Range{"5": {2, 9, 5}, "-1:1e1:3": {-1, 10, 3}} {
		r, err := ParseRange(text, false, dates.Clock{}, []float64{9, 2})
		require.NoError(t, err)
		assert.Equal(t, want, r)
	}
	r, err := ParseRange("1970-01-01T12:00:1970-01-03 06:00:00:7", true, dates.Clock{}, nil)
	require.NoError(t, err)
	assert.Equal(t, Range{0.5, 2.25, 7}, r)
	for _, text := range []string{"", "0", "1:2", "1:2:x", "a:2:3", "nan:1:3", "-1e308:1e308:3", "5"} {
		_, err := ParseRange(text, false, dates.Clock{}, nil)
		assert.Error(t, err, text)
	}
	_, err = ParseRange("01/02/2024:2025:3", true, dates.Clock{}, nil)
	assert.Error(t, err, "an ambiguous date")
}

func TestGrid(t *testing.T) {
	grid, err := Grid([]Range{{0, 1, 2}, {5, 5, 1}, {0, 0.6, 3}})
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 5, 0, 0, 5, 0.3, 0, 5, 0.6, 1, 5, 0, 1, 5, 0.3, 1, 5, 0.6}, grid.RawMatrix().Data)
	_, err = Grid([]Range{{0, 1, 1 << 30}, {0, 1, 1 << 30}, {0, 1, 1 << 30}})
	assert.ErrorIs(t, err, fault.ErrTooLarge)
}

func TestDatesAhead(t *testing.T) {
	for _, c := range []struct{ seen, step, want string }{
		{"2023-09 2023-11 2023-12", "", "2024-01-01 2024-02-01"},
		{"2023-10-31 2023-11-30 2023-12-31", "", "2024-01-31 2024-02-29"},
		{"2022-12-28 2023-01-28 2023-02-28", "", "2023-03-28 2023-04-28"},
		{"2023-01-30 2023-02-28 2023-03-30 2023-04-30", "1mo", "2023-05-30 2023-06-30"},
		{"2024-02-29 2024-03-28 2024-04-30 2024-05-31 2024-06-28", "", "2024-07-31 2024-08-30"},
		{"2023-09-29 2023-10-31 2023-11-30 2023-12-29 2024-01-31 2024-02-29", "", "2024-03-29 2024-04-30"},
		{"2023-10-02 2023-11-01 2023-12-01 2024-01-02 2024-02-01 2024-03-01 2024-04-01", "", "2024-05-01 2024-06-03"},
		{"2024-04-15 2024-05-15 2024-06-17 2024-07-15", "", "2024-08-15 2024-09-16"},
		{"2024-04-15 2024-05-15 2024-06-14 2024-07-15", "", "2024-08-15 2024-09-13"},
		{"2024-01-19 2024-02-16 2024-03-15 2024-04-19", "", "2024-05-17 2024-06-21"},
		{"2024-01-25 2024-02-29 2024-03-28 2024-04-25", "", "2024-05-30 2024-06-27"},
		{"2024-04-05 2024-05-03 2024-05-31 2024-06-28", "", "2024-07-26 2024-08-23"},
		{"2020-W51 2020-W52", "", "2020-12-28 2021-01-04"},
		{"2024-03-01 2024-04-01 2024-05-01 2024-06-03", "", "2024-07-01 2024-08-01"},
		{"2023-Q1 2023-Q2", "", "2023-07-01 2023-10-01"},
		{"2022-06-15 2023-06-15", "", "2024-06-15 2025-06-15"},
		{"2023-01-02 2023-01-09", "", "2023-01-16 2023-01-23"},
		{"2023-01-02T00:10 2023-01-02T00:20 2023-01-02T00:30", "", "2023-01-02T00:40:00Z 2023-01-02T00:50:00Z"},
		{"2024-01-04 2024-01-05 2024-01-08 2024-01-09 2024-01-10 2024-01-11 2024-01-12 2024-01-15 2024-01-16 2024-01-17 2024-01-18", "",
			"2024-01-19 2024-01-22"},
		{"2024-01-30", "month", "2024-02-29 2024-03-30"},
		{"2024-01-30", "12 hours", "2024-01-30T12:00:00Z 2024-01-31"},
	} {
		var seen []float64
		for _, text := range strings.Fields(c.seen) {
			v, ok := parseValue(text, true, dates.Clock{})
			require.True(t, ok)
			seen = append(seen, v)
		}
		step, err := UsualStep(seen, true)
		if c.step != "" {
			step, err = ParseStep(c.step, true)
		}
		require.NoError(t, err)
		x, err := step.Ahead(seen, 2)
		require.NoError(t, err)
		assert.Equal(t, c.want, dates.Format(x[0])+" "+dates.Format(x[1]))
	}
}

func TestRoundedInputsGiveAnEvenStep(t *testing.T) {
	step, err := UsualStep([]float64{0, 0.0833, 0.1667, 0.25, 0.5}, false)
	require.NoError(t, err)
	assert.InDelta(t, 1.0/12, step.size, 1e-15)
}

func TestBadSteps(t *testing.T) {
	for _, text := range []string{"0", "-1", "5m", "1.5mo", "inf", ""} {
		_, err := ParseStep(text, true)
		assert.Error(t, err, text)
	}
	_, err := ParseStep("1d", false)
	assert.ErrorContains(t, err, "not a date")
	_, err = Step{size: 1e-30}.Ahead([]float64{1}, 2)
	assert.ErrorIs(t, err, fault.ErrData)
}

func TestStepsAheadAreRoundNumbers(t *testing.T) {
	x, err := Step{size: 0.1}.Ahead([]float64{0.7}, 2)
	require.NoError(t, err)
	assert.Equal(t, []float64{0.8, 0.9}, x)
}
