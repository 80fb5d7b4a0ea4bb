package table

import (
	"errors"
	"io"
	"strings"

	"example.com/covary/internal/fault"
)

// Delimiters beyond single characters.
const (
	spaces     rune = ' ' // any run of spaces and tabs
	wideSpaces rune = -1  // a tab or several spaces, so that a field may hold one
	undivided  rune = -2  // a single column
)

// record is one line of a table, or several where a quoted field spans them.
type record struct {
	line    int
	fields  []string // trimmed; valid until the next record is read
	comment string   // the whole line, if it is a comment
	quoted  bool     // the first field is in quotes
	hashed  bool     // a row of data, though it starts with #
}

// records yields records until io.EOF.
type records func() (record, error)

func (r record) blank() bool { return r.comment == "" && r.filled() == 0 }

// filled returns the number of fields up to the last one that is not empty.
func (r record) filled() int {
	n := len(r.fields)
	for n > 0 && r.fields[n-1] == "" {
		n--
	}
	return n
}

func (r record) text() string {
	return r.comment + strings.TrimSpace(strings.Join(r.fields, " "))
}

func isComment(line string) bool {
	line = strings.TrimLeft(line, " ")
	switch {
	case line == "":
		return false
	case line[0] == '#':
		return !startsWithSheetError(line)
	}
	return line[0] == '%' || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
}

// splitter cuts lines into fields. Unlike encoding/csv it knows runs of spaces,
// padding around quotes and all three line ends.
type splitter struct {
	lines     *lines
	delimiter rune
	fields    []string
}

func (s *splitter) next() (record, error) {
	line, err := s.lines.next()
	if err != nil {
		return record{}, err
	}
	r := record{line: s.lines.number}
	if isComment(line) {
		r.comment = line
		return r, nil
	}
	r.quoted = strings.HasPrefix(line, `"`)
	r.fields, err = s.split(line)
	return r, err
}

func (s *splitter) split(line string) ([]string, error) {
	s.fields = s.fields[:0]
	if s.delimiter == spaces || s.delimiter == wideSpaces {
		line = strings.TrimSpace(line)
	}
	for more := true; more; {
		var field string
		if padded := strings.TrimLeft(line, " "); strings.HasPrefix(padded, `"`) {
			var err error
			if field, line, more, err = s.cutQuoted(padded[1:]); err != nil {
				return nil, err
			}
		} else {
			field, line, more = s.cut(line)
		}
		if len(s.fields) == MaxColumns {
			return nil, errTooManyCells
		}
		s.fields = append(s.fields, strings.TrimSpace(field))
	}
	return s.fields, nil
}

// cut splits text at the first delimiter.
func (s *splitter) cut(text string) (field, rest string, found bool) {
	switch s.delimiter {
	case undivided:
		return text, "", false
	case spaces, wideSpaces:
		for i := range len(text) {
			if text[i] == '\t' || text[i] == ' ' && (s.delimiter == spaces || strings.HasPrefix(text[i+1:], " ")) {
				rest = strings.TrimLeft(text[i:], " \t")
				return text[:i], rest, rest != ""
			}
		}
		return text, "", false
	}
	return strings.Cut(text, string(s.delimiter))
}

// cutQuoted is cut for text that follows an opening quote.
func (s *splitter) cutQuoted(text string) (field, rest string, found bool, err error) {
	opened := s.lines.number
	var b strings.Builder
	for backslashed := false; ; {
		part, after, closed := strings.Cut(text, `"`)
		escaped := closed && strings.HasSuffix(part, `\`) && (backslashed || s.goesOn(after))
		if escaped {
			part = part[:len(part)-1] + `"`
		}
		b.WriteString(part)
		switch {
		case escaped:
			text, backslashed = after, true
		case closed && strings.HasPrefix(after, `"`):
			b.WriteByte('"')
			text = after[1:]
		case closed:
			tail, rest, found := s.cut(after)
			if strings.TrimSpace(tail) == "" {
				return b.String(), rest, found, nil
			} else if s.lines.number == opened {
				return `"` + b.String() + `"` + tail, rest, found, nil
			}
			return "", "", false, unclosedQuote(opened) // two stray quotes would swallow the rows between
		default:
			b.WriteByte('\n')
			if text, err = s.lines.next(); errors.Is(err, io.EOF) || b.Len() > MaxLineBytes {
				return "", "", false, unclosedQuote(opened)
			} else if err != nil {
				return "", "", false, err
			}
		}
	}
}

// goesOn reports whether a quoted field must go on after a backslash and a quote.
// R writes a quote so, but a folder's name may also end in a backslash.
func (s *splitter) goesOn(after string) bool {
	tail, _, _ := s.cut(after)
	return strings.Count(after, `"`)%2 == 1 || strings.TrimSpace(tail) != "" && after[0] != '"'
}

func unclosedQuote(line int) error {
	return badData("line %d opens a quote that does not close: close or remove it, or use %v if it is above the table", line, fault.Use("Skip", ""))
}
