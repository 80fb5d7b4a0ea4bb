package dates

import (
	"strings"
	"testing"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func stamps(t *testing.T, texts string) (all []Stamp) {
	for text := range strings.FieldsSeq(texts) {
		r, ok := Parse(text, Unknown)
		require.True(t, ok, text)
		all = append(all, Stamp{r.DayFirst, r.Offset})
	}
	return all
}

func TestWeeks(t *testing.T) {
	for text, want := range map[string]string{
		"2020-W53": "2020-12-28", "2020W01": "2019-12-30", "2021-w1": "2021-01-04", "2020-W53-7": "2021-01-03", "2020W537": "2021-01-03",
		MarkWeek("2023-52"): "2023-12-25", "2023-W01-1T12:00+01:00": "2023-01-02T11:00:00Z",
	} {
		assert.Equal(t, want, Format(stamps(t, text)[0].Days), text)
	}
	for _, text := range []string{"2021-W53", "2021-W00", "2021-W", "2021-W01-8", "2021-Wed"} {
		_, ok := Parse(text, Unknown)
		assert.False(t, ok, text)
	}
	monday, ok := FromWeekDigits(202053)
	require.True(t, ok)
	for form, want := range map[WeekForm]string{MarkedWeeks: "2021-W01", CompactWeeks: "202101", DashedWeeks: "2021-01"} {
		assert.Equal(t, want, Calendar{Weeks: form}.Formatter([]float64{monday + 7})(monday+7, Offset{}))
	}
	assert.Equal(t, "2020-12-28", Calendar{Weeks: MarkedWeeks}.Formatter([]float64{monday, monday + 1})(monday, Offset{}))
}

func TestOffsetsGiveAClock(t *testing.T) {
	seen := stamps(t, "2023-10-29T02:00+01:00 2023-03-26T01:00+01:00 2023-03-26T03:00+02:00 2023-10-29T02:00+02:00")
	clock, ok := ClockOf(seen)
	require.True(t, ok)
	saved, err := ParseCalendar(Calendar{Clock: clock}.Texts())
	require.NoError(t, err)
	assert.Equal(t, clock, saved.Clock)
	assert.Equal(t, clock.Local(seen[0]), clock.Local(seen[3]))
	assert.True(t, clock.Skips(stamps(t, "2023-03-26T02:30")[0].Days))

	for text, want := range map[string]string{
		"2023-07-01T07:00Z": "2023-07-01T09:00", "2023-07-01T08:00+01:00": "2023-07-01T09:00", "2024-01-01T08:00Z": "2024-01-01T09:00",
		"2024-07-01T09:00+02:00": "2024-07-01T09:00", "2024-01-01T03:00-05:00": "2024-01-01T09:00", "2024-07-01T09:00": "2024-07-01T09:00",
	} {
		point := stamps(t, text)
		extended, _ := clock.Extend(point)
		assert.Equal(t, stamps(t, want)[0].Days, extended.Local(point[0]), text)
	}
	for name, agrees := range map[string]bool{"Europe/Berlin": true, "Europe/London": false, "+01:00": false, "UTC": false} {
		zone, err := LoadZone(name)
		require.NoError(t, err)
		assert.Equal(t, agrees, clock.Agrees(zone), name)
	}
}

func TestOffsetsOfSeveralPlacesGiveUTC(t *testing.T) {
	for _, texts := range []string{
		"2023-01-01T10:00+01:00 2023-02-01T10:00-05:00",
		"2023-01-01T10:00+01:00 2023-01-01T11:00+02:00",
		"2023-01-01T10:00+01:00 2023-01-02T10:00+02:00 2023-01-03T10:00+01:00",
	} {
		clock, ok := ClockOf(stamps(t, texts))
		assert.False(t, ok, texts)
		assert.True(t, clock.IsUTC())
	}
}

func TestBadClocks(t *testing.T) {
	for _, text := range []string{"Local", "Berlin", "../x", "2023-01-01", "2023-01-01T10:00:00+01:00/2023-01-02T10:00:00+09:00"} {
		_, err := ParseClock(text)
		assert.Error(t, err, text)
	}
}

func TestFractionsOfASecondAreWrittenAlike(t *testing.T) {
	column := []float64{1, 1 + 0.5/secondsPerDay}
	assert.Equal(t, "1970-01-02T00:00:00.000Z", Formatter(column)(column[0]))
	assert.Equal(t, "1970-01-02T00:00:00.500Z", Formatter(column)(column[1]))
}
