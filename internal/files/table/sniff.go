package table

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/covary/internal/fault"
)

// How much of a file's start decides its form.
const (
	sampleRecords = 1000
	sampleBytes   = 2 << 20
)

func readText(ctx context.Context, l *lines, o Options) (*Table, error) {
	for o.Skip != nil && l.number < *o.Skip {
		if _, err := l.next(); errors.Is(err, io.EOF) {
			return nil, badData("%v skips all of its %d lines", skipThrough(*o.Skip), l.number)
		} else if err != nil {
			return nil, err
		}
	}
	if err := l.hold(); err != nil {
		return nil, err
	}
	if declared, ok := declaredDelimiter(l.held); ok {
		l.held[0] = ""
		if o.Delimiter == 0 {
			o.Delimiter = declared
		}
	}
	if o.Delimiter == 0 {
		var err error
		if o.Delimiter, err = sniffDelimiter(ctx, l, o); err != nil {
			return nil, err
		}
	}
	s := splitter{lines: l, delimiter: o.Delimiter}
	t, err := build(s.next, form{Options: o})
	if err == nil && l.notUTF8 > 0 {
		t.note("line %d is not UTF-8, so it was read as Windows-1252; if its letters are wrong, name another with %v", l.notUTF8, fault.Use("Encoding", ""))
	} else if err == nil && l.encoding != "" && l.encoding != "utf-8" {
		t.note("read the text as %s", l.encoding)
	}
	return t, err
}

// declaredDelimiter reads Excel's "sep=;" line.
func declaredDelimiter(held []string) (rune, bool) {
	if len(held) == 0 {
		return 0, false
	}
	rest, ok := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(held[0], `"`, "")), "sep=")
	delimiter, size := utf8.DecodeRuneInString(rest)
	return delimiter, ok && size > 0 && strings.Trim(rest[size:], " ,;\t") == ""
}

// sniffDelimiter returns the delimiter under which most of the text reads as
// values in rows of one width. A header of that width counts in its favour.
func sniffDelimiter(ctx context.Context, l *lines, o Options) (rune, error) {
	best, bestScore := ',', int64(0)
	for _, o.Delimiter = range []rune{'\t', ';', '|', ',', spaces, wideSpaces, undivided} {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if o.Delimiter > 0 && o.Delimiter != spaces &&
			!slices.ContainsFunc(l.held, func(line string) bool { return strings.ContainsRune(line, o.Delimiter) }) {
			continue
		}
		s := splitter{lines: &lines{held: l.held, number: l.number}, delimiter: o.Delimiter}
		rows, err := takeSample(s.next)
		if err != nil { // such as a stray quote, which the real pass reports; it must not hide the delimiter
			s.lines = &lines{held: strings.Split(strings.ReplaceAll(strings.Join(l.held, "\n"), `"`, ""), "\n")}
			rows, err = takeSample(s.next)
		}
		p := survey(rows, form{Options: o})
		_, names := p.namedHeader()
		score := int64(names)<<32 + int64(p.valueBytes*p.plausibility()) // known names outweigh all else
		if p.wordsHeader() >= 0 {
			score++
		}
		if err != nil && p.valueBytes == 0 && bestScore == 0 && o.Delimiter > 0 {
			best = o.Delimiter
		}
		if score > bestScore {
			best, bestScore = o.Delimiter, score
		}
	}
	return best, nil
}

// plausibility weighs a delimiter by the header that it finds. Any title splits
// at spaces or stays whole, so those fit by chance more often.
func (p *profile) plausibility() int {
	found, err := p.layout()
	switch {
	case err != nil || found.header == nil || found.guessed:
		return 2
	case len(found.header) == 1 && strings.ContainsAny(found.header[0], ",;|\t"):
		return 1
	case len(found.header) == 1 || p.spaced() || p.Delimiter == '\t': // tabs may only align
		return 3
	}
	return 6
}

// takeSample copies the first records.
func takeSample(next records) ([]record, error) {
	var sample []record
	for size, filled := 0, 0; filled < sampleRecords && size < sampleBytes; {
		r, err := next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return sample, err
		}
		r.fields = slices.Clone(r.fields)
		sample = append(sample, r)
		size += len(r.text()) + len(r.fields) + 16
		if r.filled() > 0 {
			filled++
		}
	}
	return sample, nil
}
