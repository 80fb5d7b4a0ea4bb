// Package holidays lists the public holidays of each country.
//
// The dates come from the Python package holidays, which follows each country's
// law and decrees, lunar calendars included. generate.py turns them into
// calendars.zip, whose licence is in calendars.LICENSE.
package holidays

import (
	"archive/zip"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Holiday is one day of a holiday.
type Holiday struct {
	// Name is its identity: no other holiday of the country has it, and it is the
	// same in every year, even if the law renamed the day. The days of one feast share it.
	Name string
	Day  float64 // since 1970
	Kind Kind
}

// Kind tells a holiday's own date from the day that is taken off for it.
type Kind int

// The kinds of day.
const (
	OnTheDay Kind = iota // the holiday is kept on its date
	Moved                // its date, on a weekend or another holiday, so that another day is taken off
	InLieu               // that other day
	Worked               // a day of the weekend that is worked in exchange for a day off
)

// Country is the ISO 3166 code of a country or a region whose holidays are known.
type Country string

// calendar is the file of one country.
type calendar struct {
	FirstYear, LastYear int
	LastDecree          int   // the last year whose decreed days off are known, if the government decrees any
	EstimatedYears      []int // in which a date is calculated that in fact depends on seeing the moon
	HasRegions          bool
	MainRegion          string // whose holidays stand for the country's, if any
	Holidays            []struct {
		Name string
		Kind Kind
		Gaps []int // days from 1970 to the first date, and then from each to the next
	}
}

//go:embed calendars.zip
var packed string

var calendars = sync.OnceValue(func() *zip.Reader {
	archive, _ := zip.NewReader(strings.NewReader(packed), int64(len(packed))) // the tests read all of it
	return archive
})

// Countries returns the codes that are known, in order.
func Countries() []string {
	codes, _ := fs.Glob(calendars(), "*")
	return codes
}

// Parse reads a code in either case.
func Parse(text string) (Country, error) {
	code := strings.ToUpper(strings.TrimSpace(text))
	if code == "UK" {
		code = "GB"
	}
	if slices.Contains(Countries(), code) {
		return Country(code), nil
	}
	country, _, _ := strings.Cut(code, "-")
	choices := "a country's two-letter ISO code, such as US, GB or CN"
	if regions := Country(country).regions(); regions != nil {
		choices = "one of " + strings.Join(regions, ", ")
	}
	return "", fault.Errorf(fault.ErrUnsupported, "the holidays of %s are not known: give %s, or list the days with %s",
		safetext.Quote(text), choices, fault.Use("Events", ""))
}

func (c Country) regions() (codes []string) {
	for _, code := range Countries() {
		if strings.HasPrefix(code, string(c)+"-") {
			codes = append(codes, code)
		}
	}
	return codes
}

func (c Country) load() (file calendar) {
	text, _ := fs.ReadFile(calendars(), string(c))
	_ = json.Unmarshal(text, &file) // an unknown country has no holidays
	return file
}

// Between returns the holidays in those years and all between.
func (c Country) Between(firstYear, lastYear int) (list []Holiday) {
	for _, h := range c.load().Holidays {
		day := 0.0
		for _, gap := range h.Gaps {
			day += float64(gap)
			if year := dates.Time(day).Year(); firstYear <= year && year <= lastYear {
				list = append(list, Holiday{h.Name, day, h.Kind})
			}
		}
	}
	return list
}

// Lacks returns a sentence on the days that Between leaves out in those years, or "".
func (c Country) Lacks(firstYear, lastYear int) string {
	file := c.load()
	var lacks []string
	if firstYear < file.FirstYear || lastYear > file.LastYear {
		lacks = append(lacks, fmt.Sprintf("all days outside the years %d to %d", file.FirstYear, file.LastYear))
	}
	if file.LastDecree > 0 && lastYear > file.LastDecree {
		lacks = append(lacks, fmt.Sprintf("any days off that the government decrees after %d", file.LastDecree))
	}
	if i, _ := slices.BinarySearch(file.EstimatedYears, firstYear); i < len(file.EstimatedYears) && file.EstimatedYears[i] <= lastYear {
		lacks = append(lacks, fmt.Sprintf("the announced dates of lunar feasts in %d and maybe later, which can be a day from the calculated ones", file.EstimatedYears[i]))
	}
	switch regions := c.regions(); {
	case file.MainRegion != "":
		lacks = append(lacks, fmt.Sprintf("the days of regions other than %s-%s, which have their own codes", c, file.MainRegion))
	case regions != nil:
		lacks = append(lacks, fmt.Sprintf("regional days, which codes such as %s add", regions[0]))
	case file.HasRegions:
		lacks = append(lacks, "regional days")
	}
	if lacks == nil {
		return ""
	}
	return fmt.Sprintf("the holidays of %s lack %s", c, strings.Join(lacks, "; and "))
}
