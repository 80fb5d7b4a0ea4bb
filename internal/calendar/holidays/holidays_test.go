package holidays

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/calendar/dates"
)

func on(t *testing.T, c Country, date string) Holiday {
	t.Helper()
	day, err := time.Parse(time.DateOnly, date)
	require.NoError(t, err)
	for _, h := range c.Between(day.Year(), day.Year()) {
		if h.Day == dates.Days(day) {
			return h
		}
	}
	return Holiday{}
}

func TestDatesFollowTheLaw(t *testing.T) {
	for _, c := range []struct {
		country    Country
		date, name string
		kind       Kind
	}{
		{"BR", "2025-09-07", "Independence Day", OnTheDay},
		{"MX", "2025-02-03", "Constitution Day", OnTheDay},
		{"MX", "2025-02-05", "", OnTheDay},
		{"NZ", "2025-06-20", "Matariki", OnTheDay},
		{"ID", "2024-04-10", "Eid al-Fitr", OnTheDay},
		{"CN", "2025-01-29", "Chinese New Year (Spring Festival)", OnTheDay},
		{"CN", "2025-02-08", "Working day", Worked},
		{"CH", "2024-03-29", "Good Friday", OnTheDay},
		{"GB", "2024-04-01", "Easter Monday", OnTheDay},
		{"RU", "2024-01-04", "New Year Holidays", OnTheDay},
		{"US", "2020-07-04", "Independence Day", Moved},
		{"US", "2020-07-03", "Independence Day", InLieu},
		{"US", "2021-12-31", "New Year's Day", InLieu},
		{"JP", "2026-05-06", "Constitution Day", InLieu},
	} {
		h := on(t, c.country, c.date)
		assert.Equal(t, c.name, h.Name, "%s %s", c.country, c.date)
		assert.Equal(t, c.kind, h.Kind, "%s %s", c.country, c.date)
	}
}

func TestNamesAreIdentities(t *testing.T) {
	assert.Equal(t, "King's Birthday", on(t, "AU-WA", "2021-09-27").Name, "it was the Queen's then")
	assert.Equal(t, "Western Australia Day", on(t, "AU-WA", "2010-06-07").Name, "it was Foundation Day then")
	assert.Equal(t, on(t, "ID", "2023-04-07").Name, on(t, "ID", "2024-03-29").Name)
	assert.NotEqual(t, on(t, "UA", "2020-01-07").Name, on(t, "UA", "2020-12-25").Name)
	assert.NotEqual(t, on(t, "HU", "2024-03-15").Name, on(t, "HU", "2024-10-23").Name)
}

func TestEveryCalendarLoads(t *testing.T) {
	require.Greater(t, len(Countries()), 200)
	for _, code := range Countries() {
		assert.NotEmpty(t, Country(code).load().Holidays, code)
	}
}

func TestLacks(t *testing.T) {
	assert.Empty(t, Country("DK").Lacks(2000, 2030))
	assert.Contains(t, Country("DK").Lacks(2000, 2070), "outside the years 1950 to 2060")
	assert.Contains(t, Country("CN").Lacks(2020, 2040), "decrees after")
	assert.Contains(t, Country("ID").Lacks(2020, 2040), "lunar feasts")
	assert.Contains(t, Country("DE").Lacks(2020, 2021), "regional days")
	assert.Empty(t, Country("DE-BY").Lacks(2020, 2021))
}

func TestParse(t *testing.T) {
	country, err := Parse(" uk")
	require.NoError(t, err)
	assert.Equal(t, Country("GB"), country)
	_, err = Parse("AU-XX")
	assert.ErrorContains(t, err, "AU-NSW")
	_, err = Parse("*")
	assert.ErrorContains(t, err, "two-letter")
}
