// Package safetext keeps users' text from acting as anything but text.
package safetext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Line returns text as one line that cannot steer a terminal: tabs and line
// ends become spaces, and other controls are spelled out as Go escapes.
func Line(text string) string {
	return Block(strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return ' '
		}
		return r
	}, text))
}

// Block is Line for text that keeps its tabs and line feeds.
func Block(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, steers) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if steers(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func steers(r rune) bool {
	if r < 0x2000 {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}

// JSON escapes the controls that encoding/json lets through, and changes no value.
func JSON(text string) string {
	var b strings.Builder
	for _, r := range text {
		if steers(r) && r <= 0xffff {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Shorten cuts text to at most limit characters, the last of them an ellipsis.
func Shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// Quote returns the start of text in quotes, for a message.
func Quote(text string) string { return strconv.Quote(Shorten(text, 60)) }
