package expr

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// ErrSyntax matches every *Error.
var ErrSyntax = errors.New("bad expression")

// Error is a fault at one place in an expression.
type Error struct {
	Text    string
	Offset  int // in bytes
	Message string
}

// Errorf returns an *Error that points at n.
func (n Node) Errorf(format string, args ...any) error {
	return &Error{Text: n.text, Offset: n.offset, Message: fmt.Sprintf(format, args...)}
}

// Error gives the message, then the nearby text with a caret under the fault.
func (e *Error) Error() string {
	const reach = 50
	before, after := []rune(e.Text[:e.Offset]), []rune(e.Text[e.Offset:])
	column := len(before) + 1
	before, after = before[max(0, len(before)-reach):], after[:min(len(after), reach)]
	excerpt := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, string(before)+string(after))
	return fmt.Sprintf("%s (at character %d)\n  %s\n  %*s", e.Message, column, excerpt, len(before)+1, "^")
}

func (e *Error) Unwrap() error { return ErrSyntax }

// Unknown returns the error for a name that is not among the known ones,
// suggesting the nearest if it is near, and listing them otherwise.
func (n Node) Unknown(what, name string, known []string) error {
	name = name[:min(len(name), 40)]
	nearest, least := "", len(name)/2+1
	for _, candidate := range known {
		if d := editDistance(name, candidate); d < least {
			nearest, least = candidate, d
		}
	}
	if nearest != "" {
		return n.Errorf("unknown %s %q; did you mean %q?", what, name, nearest)
	}
	return n.Errorf("unknown %s %q; choose from %s", what, name, strings.Join(known, ", "))
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					d[i][j] = min(d[i][j], 1+d[i-2][j-2])
				}
			}
		}
	}
	return d[len(a)][len(b)]
}
