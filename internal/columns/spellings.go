package columns

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/frame"
	"example.com/covary/gp"
)

// TellingSpellings returns every spelling in a column of words, if the target shows that
// their letter case matters, as it does in the genotypes AA, Aa and aa. Otherwise it returns nil.
func TellingSpellings(c, target *frame.Column) []string {
	if c.Kind() != frame.String || target.Len() != c.Len() {
		return nil
	}
	y, words := target.Values(), c.Words()
	if target.Kind() == frame.String {
		y, _ = gp.Codes(target.Words())
	}
	codes, levels := gp.Codes(words)
	spelt, targets := make([][]string, len(levels)), make([][]float64, len(levels))
	for row, code := range codes {
		words[row] = strings.TrimSpace(words[row])
		if level := int(code); !math.IsNaN(code + y[row]) {
			spelt[level], targets[level] = append(spelt[level], words[row]), append(targets[level], y[row])
		}
	}
	for level, own := range targets {
		if len(own) > fewestToJudge && spellingTells(spelt[level], own) {
			return slices.DeleteFunc(distinct(words), func(word string) bool { return word == "" })
		}
	}
	return nil
}

// spellingTells reports whether, among the rows of one level, any spelling goes with the target.
func spellingTells(words []string, y []float64) bool {
	const strong = 0.5 // a drift in the target can go with a change of typist, but seldom so closely
	return slices.ContainsFunc(distinct(words), func(spelling string) bool {
		has := make([]float64, len(words))
		for row, word := range words {
			if word == spelling {
				has[row] = 1
			}
		}
		return floats.Sum(has) > fewestToJudge/2 && isClear(stat.Correlation(has, y, nil), strong, len(y))
	})
}

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
