package table

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// lines yields a text's lines: first those held, then those still unread.
type lines struct {
	held    []string
	scanner *bufio.Scanner // nil when there are only the held lines
	number  int            // of the line last returned
}

func newLines(r io.Reader) *lines {
	s := bufio.NewScanner(r)
	s.Buffer(make([]byte, 64<<10), MaxLineBytes+len("\r\n"))
	s.Split(scanLine)
	return &lines{scanner: s}
}

// scanLine ends lines at LF, CRLF or CR.
func scanLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for i, c := range data {
		switch {
		case c > '\r':
		case c == '\n':
			return i + 1, data[:i], nil
		case c != '\r':
		case i+1 < len(data) && data[i+1] == '\n':
			return i + 2, data[:i], nil
		case i+1 < len(data) || atEOF:
			return i + 1, data[:i], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// next returns the next line, or io.EOF.
func (l *lines) next() (string, error) {
	if len(l.held) > 0 {
		line := l.held[0]
		l.held = l.held[1:]
		l.number++
		return line, nil
	}
	if l.scanner == nil {
		return "", io.EOF
	}
	more := l.scanner.Scan()
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", tooLarge("line %d is longer than the limit of %d MiB: put each row on its own line", l.number+1, MaxLineBytes>>20)
	case err != nil:
		return "", err
	case !more:
		return "", io.EOF
	case l.number == MaxCells:
		return "", tooLarge("there are more than the limit of %d lines: keep only the rows that you need", MaxCells)
	}
	l.number++
	line := l.scanner.Text()
	if !utf8.ValidString(line) {
		line, _ = charmap.Windows1252.NewDecoder().String(line) // it maps every byte
	}
	// Joined files have a byte-order mark at each seam; old ones end with Ctrl-Z.
	return strings.TrimSuffix(strings.TrimPrefix(line, "\uFEFF"), "\x1a"), nil
}

// hold reads ahead far enough to show the table's form.
func (l *lines) hold() error {
	var held []string
	for size, filled := 0, 0; size < sampleBytes && filled < sampleRecords; {
		line, err := l.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		held = append(held, line)
		size += len(line) + 16
		if line != "" && !isComment(line) {
			filled++
		}
	}
	l.held = held
	l.number -= len(held)
	return nil
}
