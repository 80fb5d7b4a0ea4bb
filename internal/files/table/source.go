package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/covary/internal/fault"
)

const headBytes = 4096

// Open opens a data file, unless its size already shows that it is too large.
func Open(path string) (*os.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	switch info, unknown := f.Stat(); {
	case unknown != nil:
	case info.IsDir():
		err = badData("%s is a folder: name a data file", path)
	case info.Size() > MaxBytes:
		err = fmt.Errorf("%s: %w", path, overLimit(MaxBytes))
	case statedSize(f, info.Size()) > MaxBytes:
		err = fmt.Errorf("%s: unless the file is cut short, %w", path, overLimit(MaxBytes))
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

const gzipMark = "\x1f\x8b"

// statedSize returns the size that a gzip file's last bytes give its content, or
// 0. It wraps at 4 GiB, so it allows a quick refusal but proves nothing.
func statedSize(f io.ReaderAt, size int64) int64 {
	const bestRatio = 1032 // that deflate can reach
	var mark [len(gzipMark)]byte
	var trailer [4]byte
	if _, err := f.ReadAt(mark[:], 0); err != nil || string(mark[:]) != gzipMark {
		return 0
	}
	if _, err := f.ReadAt(trailer[:], size-4); err != nil {
		return 0
	}
	if stated := int64(binary.LittleEndian.Uint32(trailer[:])); stated <= bestRatio*size {
		return stated
	}
	return 0
}

// Read reads a table of text, a workbook or Parquet, any of them perhaps gzipped.
// The content decides the format; source names it in messages.
func Read(ctx context.Context, r io.Reader, source string, o Options) (*Table, error) {
	t, err := read(ctx, r, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	t.Source = source
	return t, nil
}

func read(ctx context.Context, r io.Reader, o Options) (*Table, error) {
	if r == nil {
		return nil, badData("there is nothing to read from: the reader is nil")
	}
	head, r, err := peek(r)
	if err == nil && bytes.HasPrefix(head, []byte(gzipMark)) {
		u := unzipper{new(gzip.Reader), bufio.NewReader(r)}
		if err = u.Reset(u.packed); err == nil {
			head, r, err = peek(u)
		}
	}
	if err != nil {
		return nil, unreadable(err)
	}
	switch {
	case len(head) == 0:
		return nil, badData("the file is empty: export the data again")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return readWhole(&guard{ctx: ctx, r: r, limit: MaxWorkbookBytes}, o, readWorkbook)
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return nil, badData("this is an old .xls workbook, or one with a password: save it as .xlsx or CSV, with no password")
	case o.Sheet != "":
		return nil, badData("%v is for xlsx workbooks, and this is not one", fault.Use("Sheet", ""))
	case bytes.HasPrefix(head, []byte("PAR1")) && bytes.Contains(head, []byte{0}): // a column of text may be named PAR1
		return readWhole(&guard{ctx: ctx, r: r, limit: MaxBytes}, o, readParquet)
	}
	text, err := newLines(head, &guard{ctx: ctx, r: r, limit: MaxBytes}, o.Encoding)
	if err != nil {
		return nil, err
	}
	return readText(ctx, text, o)
}

// readWhole reads a format whose index is at its end. The libraries trust that index, and may panic if it is damaged.
func readWhole(g *guard, o Options, read func(context.Context, []byte, Options) (*Table, error)) (t *Table, err error) {
	defer func() {
		if value := recover(); value != nil {
			t, err = nil, unreadable(value)
		}
	}()
	packed, err := io.ReadAll(g)
	if err != nil {
		return nil, err
	}
	return read(g.ctx, packed, o)
}

// peek returns the first bytes of r, and a reader that still has them.
func peek(r io.Reader) ([]byte, io.Reader, error) {
	buffered := bufio.NewReaderSize(r, headBytes)
	head, err := buffered.Peek(headBytes)
	if errors.Is(err, io.EOF) {
		return head, bytes.NewReader(head), nil // a terminal would wait for more
	}
	return head, buffered, err
}

// unzipper reads the members of a gzip file, and skips the zeros with which
// tapes and some servers pad them.
type unzipper struct {
	*gzip.Reader
	packed *bufio.Reader
}

func (u unzipper) Read(p []byte) (int, error) {
	u.Multistream(false)
	n, err := u.Reader.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	for next, _ := u.packed.Peek(1); len(next) == 1 && next[0] == 0; next, _ = u.packed.Peek(1) {
		_, _ = u.packed.Discard(1) // it is in the buffer
	}
	return n, u.Reset(u.packed)
}

// guard ends reading at cancellation, or past a number of bytes.
type guard struct {
	ctx         context.Context
	r           io.Reader
	limit, read int64
}

func (g *guard) Read(p []byte) (int, error) {
	if err := g.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := g.r.Read(p)
	if g.read += int64(n); g.read > g.limit {
		return 0, overLimit(g.limit)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreadable(err)
	}
	return n, err
}

func overLimit(limit int64) error {
	return tooLarge("the data exceed the limit of %d MiB: save only the rows and columns that you need, as CSV", limit>>20)
}

func unreadable(cause any) error {
	return badData("the file is cut short or damaged (%v): copy or export it again", cause)
}
