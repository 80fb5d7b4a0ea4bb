package safetext

import (
	"fmt"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// SameName reports whether two names differ only in case, spacing, underscores for spaces or Unicode form.
func SameName(a, b string) bool { return NameKey(a) == NameKey(b) }

// NameKey returns what the names that are the same as this one have in common.
func NameKey(name string) string {
	return cases.Fold().String(norm.NFKC.String(strings.Join(strings.Fields(strings.ReplaceAll(name, "_", " ")), " ")))
}

// Matches returns the places of the names that equal name or, if none does, are the same by [SameName].
func Matches(names []string, name string) (places []int) {
	for i, other := range names {
		if other == strings.TrimSpace(name) {
			places = append(places, i)
		}
	}
	if places != nil {
		return places
	}
	for i, other := range names {
		if SameName(other, name) {
			places = append(places, i)
		}
	}
	return places
}

// Index returns the first of [Matches], or −1.
func Index(names []string, name string) int { return append(Matches(names, name), -1)[0] }

// QuoteAll lists names, each in quotes, up to a limit.
func QuoteAll(names []string) string { return list(names, 40, Quote) }

// Some lists the first few names, and counts the rest.
func Some(names []string) string {
	return list(names, 8, func(name string) string { return Shorten(name, 30) })
}

func list(names []string, most int, spell func(string) string) string {
	shown := names
	if len(names) > most {
		shown = names[:most-1]
	}
	spelt := make([]string, len(shown))
	for i, name := range shown {
		spelt[i] = spell(name)
	}
	if len(shown) < len(names) {
		return fmt.Sprintf("%s and %d more", strings.Join(spelt, ", "), len(names)-len(shown))
	}
	return strings.Join(spelt, ", ")
}

// Count gives "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Numbered gives "line 3", "lines 1-40" or "lines 2, 5, 7, 8, 11 and 3 more", for rising numbers.
func Numbered(noun string, numbers []int) string {
	const listed = 5
	first, last := numbers[0], numbers[len(numbers)-1]
	switch {
	case len(numbers) == 1:
		return fmt.Sprintf("%s %d", noun, first)
	case last-first+1 == len(numbers):
		return fmt.Sprintf("%ss %d-%d", noun, first, last)
	}
	text := noun + "s " + strings.Join(strings.Fields(strings.Trim(fmt.Sprint(numbers[:min(listed, len(numbers))]), "[]")), ", ")
	if len(numbers) > listed {
		text += fmt.Sprintf(" and %d more", len(numbers)-listed)
	}
	return text
}
