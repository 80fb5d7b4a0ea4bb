package beamforecast

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// blockBytes is how much of a text file is held at once. A larger block cuts fewer series in two.
var blockBytes = 16 << 20

// block is some rows of a file.
type block struct {
	*frame.Frame           // nil if all were ragged
	lines        []int     // of the file, for each row; nil if the frame knows them
	ragged       []Problem // the lines among them that have too many fields, or too few
}

func (b block) line(row int) int {
	if b.lines == nil {
		return b.Line(row)
	}
	return b.lines[row]
}

// readBlocks calls use on a text file a block at a time, and on a Parquet file or a workbook whole. The header has the column key.
func readBlocks(ctx context.Context, r io.Reader, key string, o frame.Options, use func(block) error) error {
	const headBytes = 1 << 20
	raw := bufio.NewReader(r)
	if magic, _ := raw.Peek(4); string(magic) == "PAR1" || string(magic) == "PK\x03\x04" {
		f, err := frame.Read(ctx, raw, &o)
		if err != nil {
			return err
		}
		return use(block{Frame: f})
	}
	named := encoding.Nop
	if o.Encoding != "" {
		var err error
		if named, err = htmlindex.Get(o.Encoding); err != nil {
			return fault.Wrong("Encoding", "%s is not known", safetext.Quote(o.Encoding))
		}
	}
	text := bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(named.NewDecoder())), headBytes)
	head, _ := text.Peek(headBytes) // an error comes again with the rows
	if bytes.Count(head, []byte("\r")) > 1 && !bytes.Contains(head, []byte("\n")) {
		return fault.Errorf(gp.ErrData, "%s ends its lines with a carriage return alone, as old Macs did: save it as plain CSV", o.Source)
	}
	for _, delimiter := range cmp.Or(strings.Trim(string(o.Delimiter), "\x00"), ",;\t|") {
		if _, err := findHeader(records(bytes.NewReader(head), delimiter), key); err == nil {
			o.Encoding, o.Delimiter = "", delimiter
			return readText(ctx, records(text, delimiter), key, o, use)
		}
	}
	return fault.Errorf(gp.ErrData, "%s has no header with the column %s", o.Source, safetext.Quote(key))
}

func records(r io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
	return reader
}

// findHeader reads past any titles.
func findHeader(reader *csv.Reader, key string) ([]string, error) {
	for {
		record, err := reader.Read()
		if err != nil || len(record) > 1 && safetext.Index(record, key) >= 0 {
			return record, err
		}
	}
}

// readText gives each block the header, and has package frame read it as a file of its own.
func readText(ctx context.Context, reader *csv.Reader, key string, o frame.Options, use func(block) error) error {
	header, err := findHeader(reader, key)
	o.Names = header
	for err == nil {
		var text bytes.Buffer
		b, writer := block{lines: []int{}}, csv.NewWriter(&text)
		writer.Comma = o.Delimiter
		_ = writer.Write(header) // a Buffer cannot fail
		for size := 0; size < blockBytes && len(b.ragged) < blockBytes/100; {
			var record []string
			if record, err = reader.Read(); err != nil {
				break
			}
			line, _ := reader.FieldPos(0)
			switch whole := strings.Join(record, string(o.Delimiter)); {
			case isBlank(record) || slices.Equal(record, header):
			case len(record) >= len(header) && isBlank(record[len(header):]):
				_ = writer.Write(record[:len(header)])
				b.lines, size = append(b.lines, line), size+len(whole)
			case strings.Contains(whole, "\n"): // it has swallowed rows that are good
				return fault.Errorf(gp.ErrData, "%s: a quote on line %d is not closed", o.Source, line)
			default:
				reason := fmt.Sprintf("%s has %s where the header has %d", safetext.Quote(whole), safetext.Count(len(record), "field"), len(header))
				b.ragged = append(b.ragged, Problem{Kind: BadRow, Source: o.Source, Line: line, Reason: reason})
			}
		}
		writer.Flush()
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("%s: %w", o.Source, err)
		}
		if failure := b.finish(ctx, &text, o, use); failure != nil {
			return failure
		}
	}
	return nil
}

func (b block) finish(ctx context.Context, text io.Reader, o frame.Options, use func(block) error) (err error) {
	if len(b.lines) == 0 {
		return use(b)
	}
	source := o.Source
	if b.lines[0] > 2 {
		o.Source = fmt.Sprintf("%s, counting line %d as line 2", source, b.lines[0])
	}
	if b.Frame, err = frame.Read(ctx, text, &o); err != nil {
		return err
	}
	if b.Len() != len(b.lines) { // the reader took some for units or notes
		first := b.lines[0]
		b.lines = make([]int, b.Len())
		for row := range b.lines {
			b.lines[row] = first + b.Line(row) - 2
		}
	}
	return use(b)
}

func isBlank(fields []string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return strings.TrimSpace(field) != "" })
}
