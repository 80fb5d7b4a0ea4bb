package axis

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/calendar/dates"
)

func TestAheadAcrossAChangeOfClocks(t *testing.T) {
	berlin, err := dates.ParseClock("Europe/Berlin")
	require.NoError(t, err)
	for seen, want := range map[string]string{
		"03-26T00:00 03-26T01:00":                         "03-26T03:00+02:00 03-26T04:00+02:00",
		"10-29T00:00 10-29T01:00":                         "10-29T02:00+02:00 10-29T02:00+01:00",
		"10-29T01:00 10-29T02:00":                         "10-29T02:00+01:00 10-29T03:00+01:00",
		"10-29T01:00 10-29T02:00 10-29T02:00":             "10-29T03:00+01:00 10-29T04:00+01:00",
		"10-29T02:00 10-29T02:00 10-29T01:00":             "10-29T03:00+01:00 10-29T04:00+01:00",
		"10-29T01:30 10-29T02:00 10-29T02:30 10-29T02:00": "10-29T02:30+01:00 10-29T03:00+01:00",
		"03-24T09:00 03-25T09:00":                         "03-26T09:00+02:00 03-27T09:00+02:00",
		"03-24T02:30 03-25T02:30":                         "03-26T03:30+02:00 03-27T02:30+02:00",
		"03-25T12:00 03-25T18:00":                         "03-26T00:00+01:00 03-26T06:00+02:00",
		"03-25T19:00 03-26T01:00 03-26T08:00":             "03-26T14:00+02:00 03-26T20:00+02:00",
		"01-01T00:00 02-01T00:00":                         "03-01T00:00+01:00 04-01T00:00+02:00",
	} {
		var local []float64
		for text := range strings.FieldsSeq(seen) {
			days, _ := parseValue("2023-"+text, true, berlin)
			local = append(local, days)
		}
		step, err := UsualStep(local, true)
		require.NoError(t, err)
		x, offsets, err := step.AheadOn(berlin, local, 2)
		require.NoError(t, err)
		const layout = "01-02T15:04-07:00"
		assert.Equal(t, want, berlin.Time(x[0], offsets[0]).Format(layout)+" "+berlin.Time(x[1], offsets[1]).Format(layout), seen)
	}
}

// A series that is cut anywhere must go on as it really does.
func TestAheadKeepsToTheTimetable(t *testing.T) {
	between := func(t time.Time, from, to int) bool { return t.Hour() >= from && t.Hour() <= to }
	working := func(t time.Time) bool { return isWorkingDay(dates.Days(t)) }
	for name, c := range map[string]struct {
		tick time.Duration
		days int
		open func(time.Time) bool
	}{
		"office":      {time.Hour, 9, func(t time.Time) bool { return working(t) && between(t, 9, 17) }},
		"daylight":    {time.Hour, 4, func(t time.Time) bool { return between(t, 6, 20) }},
		"lunch break": {15 * time.Minute, 14, func(t time.Time) bool { return working(t) && between(t, 8, 16) && t.Hour() != 12 }},
		"short Saturdays": {time.Hour, 28, func(t time.Time) bool {
			return between(t, 9, 12) && t.Weekday() != time.Sunday || working(t) && between(t, 9, 17)
		}},
		"night shift": {time.Hour, 7, func(t time.Time) bool { return !between(t, 6, 21) }},
		"twice a day": {time.Hour, 10, func(t time.Time) bool { return t.Hour() == 8 || t.Hour() == 18 }},
		"all weekday": {time.Hour, 21, working},
		"six days":    {24 * time.Hour, 21, func(t time.Time) bool { return t.Weekday() != time.Sunday }},
		"three days":  {24 * time.Hour, 28, func(t time.Time) bool { return t.Weekday()%2 == 1 }},
	} {
		var x []float64
		for at := time.Date(1969, 12, 15, 0, 0, 0, 0, time.UTC); at.Month() != time.March; at = at.Add(c.tick) {
			if c.open(at) {
				x = append(x, dates.Days(at))
			}
		}
		for cut := 1; x[cut] < x[0]+float64(c.days+7); cut++ {
			if x[cut] < x[0]+float64(c.days) {
				continue
			}
			step, err := UsualStep(x[:cut], true)
			require.NoError(t, err)
			ahead, err := step.Ahead(x[:cut], 10)
			require.NoError(t, err)
			require.Equal(t, x[cut:cut+10], ahead, "%s, after %s", name, dates.Format(x[cut-1]))
		}
	}
}

func TestGapsByChanceMakeNoTimetable(t *testing.T) {
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	const series = 300
	for range series {
		var x []float64
		perDay, missing := []float64{1, 24}[random.IntN(2)], 0.5*random.Float64()
		for i := range int(perDay) * (7 + random.IntN(50)) {
			if i < 2 || random.Float64() > missing {
				x = append(x, 19000+float64(i)/perDay)
			}
		}
		if findTimetable(x) != nil {
			found++
		}
	}
	assert.LessOrEqual(t, found, series/100)
}
