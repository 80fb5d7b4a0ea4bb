package table

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"example.com/covary/internal/files/safetext"
)

// SameName reports whether two names differ only in case, spacing or Unicode form.
func SameName(a, b string) bool { return nameKey(a) == nameKey(b) }

func nameKey(name string) string {
	return cases.Fold().String(norm.NFKC.String(strings.Join(strings.Fields(name), " ")))
}

// Lookup returns the column of that name, or nil. An exact match beats one that
// differs in case; two equally good ones are an error.
func (t *Table) Lookup(name string) (*Column, error) {
	var exact, alike []*Column
	key := nameKey(name)
	for _, c := range t.Columns {
		if c.Name == strings.TrimSpace(name) {
			exact = append(exact, c)
		} else if nameKey(c.Name) == key {
			alike = append(alike, c)
		}
	}
	if len(exact) == 0 {
		exact = alike
	}
	switch len(exact) {
	case 0:
		return nil, nil
	case 1:
		return exact[0], nil
	}
	return nil, badData("%s: columns %d and %d are both named %s: rename one",
		t.Source, exact[0].position, exact[1].position, safetext.Quote(name))
}

// Find returns the column with that name or, failing that, that position from 1.
func (t *Table) Find(nameOrPosition string) (*Column, error) {
	if c, err := t.Lookup(nameOrPosition); c != nil || err != nil {
		return c, err
	}
	if n, err := strconv.Atoi(strings.TrimSpace(nameOrPosition)); err == nil && n >= 1 && n <= len(t.Columns) {
		return t.Columns[n-1], nil
	}
	return nil, t.NoColumn(nameOrPosition)
}

// NoColumn returns the error for an unknown name, which lists the known ones.
func (t *Table) NoColumn(name string) error {
	text := fmt.Sprintf("%s has no column %s: its columns are %s", t.Source, safetext.Quote(name), quoteAll(Names(t.Columns)))
	if len(t.Notes) > 0 {
		text += " (" + t.Notes[0].Message + "; --skip N says where the table starts)"
	}
	return badData("%s", text)
}

// Names returns the columns' names.
func Names(columns []*Column) []string {
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.Name
	}
	return names
}

func quoteAll(names []string) string {
	const most = 40
	var quoted []string
	for _, name := range names[:min(most, len(names))] {
		quoted = append(quoted, safetext.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
