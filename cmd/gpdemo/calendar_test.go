package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// office returns hours of a load that follows Berlin's clock, from 23 March 2023 on.
// The clock changes in hour 73.
func office(t *testing.T, from, to int, write func(time.Time) string) string {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	text := "time,load\n"
	for i := from; i < to; i++ {
		at := time.Date(2023, 3, 23, i, 0, 0, 0, time.UTC).In(berlin)
		text += fmt.Sprintf("%s,%.4f\n", write(at), officeLoad(at.Hour()))
	}
	return text
}

func officeLoad(hour int) float64 { return 10 * math.Sin(2*math.Pi*float64(hour)/24) }

func withOffset(t time.Time) string { return t.Format(time.RFC3339) }
func inUTC(t time.Time) string      { return t.UTC().Format(time.RFC3339) }
func onTheWall(t time.Time) string  { return t.Format(time.DateTime) }

func fitDaily(t *testing.T, data string, flags ...string) (model string) {
	model = tempPath(t, "model.json")
	succeed(t, data, append([]string{"fit", "-", "-o", model, "--no-optimize", "--noise", "1e-4", "--kernel", "50*periodic(period=1, length=1)"}, flags...)...)
	return model
}

func TestDailyCycleFollowsTheLocalClock(t *testing.T) {
	updated := fitDaily(t, office(t, 0, 48, withOffset))
	assert.Contains(t, succeed(t, office(t, 48, 80, withOffset), "update", updated, "-").stdout, "100.0% of 32 rows")
	for name, model := range map[string]string{
		"offsets":         fitDaily(t, office(t, 0, 80, withOffset)),
		"updated":         updated,
		"UTC and a zone":  fitDaily(t, office(t, 0, 80, inUTC), "--time-zone", "Europe/Berlin"),
		"wall and a zone": fitDaily(t, office(t, 0, 80, onTheWall), "--time-zone", "Europe/Berlin"),
	} {
		for _, where := range [][]string{{"--ahead", "1"}, {"-"}, {"--grid", "2023-03-26T08:00Z:2023-03-27:1"}} {
			out := parseCSV(t, succeed(t, "time\n2023-03-26T08:00Z\n", append([]string{"predict", model}, where...)...).stdout)
			assert.Equal(t, []string{"2023-03-26T10:00:00+02:00"}, out.column(t, "time"), name)
			assert.InDelta(t, officeLoad(10), out.numbers(t, "mean")[0], 0.01, name)
		}
	}
}

func TestZoneAtPrediction(t *testing.T) {
	model := fitDaily(t, office(t, 0, 72, withOffset))
	out := parseCSV(t, succeed(t, "", "predict", model, "--ahead", "2", "--time-zone", "Europe/Berlin").stdout)
	assert.Equal(t, []string{"2023-03-26T01:00:00+01:00", "2023-03-26T03:00:00+02:00"}, out.column(t, "time"))

	out = parseCSV(t, succeed(t, "time\n2023-10-29T01:00Z\n2023-10-29T00:00Z\n", "predict", model, "-", "--time-zone", "Europe/Berlin").stdout)
	assert.Equal(t, []string{"2023-10-29T02:00:00+01:00", "2023-10-29T02:00:00+02:00"}, out.column(t, "time"))

	for zone, want := range map[string]string{"Asia/Tokyo": "fit it again", "Berlin": "not a time zone"} {
		o := gpdemo(t, "", "predict", model, "--ahead", "1", "--time-zone", zone)
		assert.Equal(t, exitUsage, o.code)
		assert.Contains(t, o.stderr, want)
	}
}

// The release kept all times in UTC, and noted no clock.
func TestModelWithoutAClockStaysInUTC(t *testing.T) {
	model := fitDaily(t, office(t, 0, 72, withOffset), "--time-zone", "UTC")
	assert.NotContains(t, contentOf(t, model), "clock")
	out := parseCSV(t, succeed(t, "time\n2023-03-26T10:00+02:00\n", "predict", model, "-").stdout)
	assert.Equal(t, []string{"2023-03-26T08:00:00Z"}, out.column(t, "time"))
	assert.InDelta(t, officeLoad(9), out.numbers(t, "mean")[0], 0.01)
}

func TestWeeksAreWrittenAsRead(t *testing.T) {
	for _, mark := range []string{"-W", "", "-"} {
		data := strings.ReplaceAll("week,cases\n2020_50,1\n2020_51,3\n2020_52,2\n", "_", mark)
		model := fitDaily(t, data, fmt.Sprint("--weeks=", mark != "-W"))
		want := []string{"2020" + mark + "53", "2021" + mark + "01"}
		ahead := succeed(t, "", "predict", model, "--ahead", "2").stdout
		assert.Equal(t, want, parseCSV(t, ahead).column(t, "week"))
		assert.Equal(t, want, parseCSV(t, succeed(t, ahead, "predict", model, "-").stdout).column(t, "week"))
	}
	assert.Contains(t, gpdemo(t, "week,cases\n202152,1\n202153,3\n", "fit", "-", "--weeks").stderr, `line 3, column "week": "202153" is not an ISO week`)
}
