package gp

import (
	"strconv"
	"strings"
)

// migrate brings the content of an older format up to date. Format 2 only added
// to format 1. Both kept part of the schema under private keys of the notes.
func (r *contentRecord) migrate(version int) {
	if version >= 3 {
		return
	}
	l := &r.Labels
	take := func(key string) string {
		defer delete(l.Notes, key)
		return l.Notes[key]
	}
	for j := range l.Inputs {
		l.Inputs[j].Clock = take("clock:" + strconv.Itoa(j))
		l.Inputs[j].Weeks = take("weeks:" + strconv.Itoa(j))
	}
	l.NoiseSD = take("noise_sd_column")
	l.Exposure = take("exposure_column")
	if markers := take("missing"); markers != "" {
		l.Missing = strings.Split(markers, "\n")
	}
	if width, err := strconv.Atoi(l.Notes["unnamed_columns"]); err == nil {
		l.Unnamed = width
		take("unnamed_columns")
	}
	if len(l.Notes) == 0 {
		l.Notes = nil
	}
}
