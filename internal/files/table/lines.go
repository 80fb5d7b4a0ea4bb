package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// lines yields a text's lines: first those held, then those still unread.
type lines struct {
	held    []string
	scanner *bufio.Scanner // nil when there are only the held lines
	number  int            // of the line last returned

	encoding string // the one that was named or marked, or ""
	notUTF8  int    // without one, the first line that was taken for Windows-1252, or 0
}

// newLines decodes a text that starts with head. A byte-order mark overrules the named encoding.
func newLines(head []byte, r io.Reader, name string) (*lines, error) {
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	code, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	switch {
	case err != nil:
		return nil, badData("%v takes a WHATWG name such as windows-1251 or shift_jis, and not %s", fault.Use("Encoding", ""), safetext.Quote(name))
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		name, code = "UTF-32", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), starts("\xfe\xff"):
		name, code = "UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case starts("\uFEFF"):
		name = ""
	case name == "" && bytes.Count(head, []byte{0}) > len(head)/1000+1:
		return nil, badData("this is not text, xlsx or Parquet; if it is UTF-16 with no byte-order mark, use %v", fault.Use("Encoding", "utf-16le"))
	case name != "":
		name, _ = htmlindex.Name(code)
	}
	if name != "" {
		r = code.NewDecoder().Reader(r)
	}
	s := bufio.NewScanner(r)
	s.Buffer(make([]byte, 64<<10), MaxLineBytes+len("\r\n"))
	s.Split(scanLine)
	return &lines{scanner: s, encoding: name}, nil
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
	if l.encoding != "" && strings.ContainsRune(line, utf8.RuneError) {
		return "", badData("line %d has bytes that are not %s: name the file's encoding with %v", l.number, l.encoding, fault.Use("Encoding", ""))
	}
	if !utf8.ValidString(line) {
		l.notUTF8 = cmp.Or(l.notUTF8, l.number)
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
