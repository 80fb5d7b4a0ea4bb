package gp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// LoadSettings are the options of [Load].
type LoadSettings struct {
	// MaxMemory becomes that of the loaded models, and also limits what the
	// members of a mixture take together. 0: [DefaultMaxMemory].
	MaxMemory int64
}

// Load reads what [Save] wrote, and conditions each member again. The result is
// a [*Posterior] if there is one member. If a member came straight from
// [Model.Condition] on the same machine, it predicts the same bits. A file that
// is truncated, edited or from a newer release gives [ErrFile]. A nil s gives
// the defaults.
func Load(ctx context.Context, r io.Reader, s *LoadSettings) (Predictor, error) {
	if r == nil {
		return nil, fmt.Errorf("%w: the reader is nil", ErrFile)
	}
	e, err := readEnvelope(&source{ctx: ctx, r: r})
	if err != nil {
		return nil, err
	}
	record, err := e.open(ctx)
	if err != nil {
		return nil, err
	}
	p, err := record.restore(ctx, cmp.Or(s, &LoadSettings{}).MaxMemory)
	if err != nil && ctx.Err() == nil && !errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("%w: %w", ErrFile, err)
	}
	return p, err
}

// source reads a model file until the context ends or the file proves too large.
type source struct {
	ctx  context.Context
	r    io.Reader
	size int64
	err  error // why it stopped, unless at the end of the file
}

func (s *source) Read(p []byte) (int, error) {
	const chunk = 1 << 20 // so that the decoder sees a fault before much more is read
	n, err := s.r.Read(p[:min(len(p), chunk)])
	s.size += int64(n)
	if s.size > MaxFileSize {
		err = fmt.Errorf("%w: a model file has at most 2 GiB", ErrTooLarge)
	}
	err = cmp.Or(s.ctx.Err(), err)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
		return 0, err
	}
	return n, err
}

var errNotAModel = errors.New("it is not a Covary model; make one with gp.Save or gpdemo fit -o")

// opening is how a model file starts, in whatever order a tool has put its keys.
var opening = regexp.MustCompile(`^\s*\{\s*("(format|version|sha256|content)"|"?\w*$)`)

// readEnvelope stops at the first byte that no model file could have there.
func readEnvelope(file *source) (e envelope, err error) {
	const byteOrderMark = "\uFEFF"
	text := bufio.NewReader(file)
	if mark, _ := text.Peek(len(byteOrderMark)); string(mark) == byteOrderMark {
		_, _ = text.Discard(len(mark)) // cannot fail, as they have been seen
	}
	head, _ := text.Peek(text.Size())
	if len(bytes.TrimSpace(head)) > 0 && !opening.Match(head) {
		return e, fmt.Errorf("%w: %w", ErrFile, errNotAModel)
	}
	decoder := json.NewDecoder(text)
	err = decoder.Decode(&e)
	if err == nil {
		if _, after := decoder.Token(); !errors.Is(after, io.EOF) {
			err = fmt.Errorf("it is damaged at byte %d, where more follows its end; copy or save it again", decoder.InputOffset())
		}
	}
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch {
	case file.err != nil:
		return e, file.err
	case err == nil || errors.As(err, &mistyped): // open says what is wrong with it
		return e, nil
	case errors.Is(err, io.EOF):
		err = errors.New("it is empty; save the model again")
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("it is truncated after %d bytes; copy or save it again", file.size)
	case errors.As(err, &syntax):
		err = fmt.Errorf("it is damaged at byte %d (%w); copy or save it again", syntax.Offset, err)
	}
	return e, fmt.Errorf("%w: %w", ErrFile, err)
}

// open is decode, except that it returns as soon as the context ends. A large
// file takes seconds to decode, and package json cannot be interrupted.
func (e envelope) open(ctx context.Context) (contentRecord, error) {
	var record contentRecord
	done := make(chan error, 1)
	go func() { done <- e.decode(&record) }()
	select {
	case <-ctx.Done():
		return contentRecord{}, ctx.Err()
	case err := <-done:
		if err != nil {
			return record, fmt.Errorf("%w: %w", ErrFile, err)
		}
		return record, nil
	}
}

// decode reads the content, if the envelope vouches for it.
func (e envelope) decode(record *contentRecord) error {
	switch {
	case e.Format != fileFormat:
		return errNotAModel
	case e.Version > fileVersion:
		return fmt.Errorf("it has format version %d, and this release reads up to %d; use a newer release", e.Version, fileVersion)
	}
	var content bytes.Buffer
	if e.Version < 1 || json.Compact(&content, e.Content) != nil || checksum(content.Bytes()) != e.Checksum {
		return errors.New("it was edited or damaged, as its checksum does not match; restore it or save the model again")
	}
	decoder := json.NewDecoder(&content)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(record); err != nil {
		return err
	}
	record.migrate(e.Version)
	return nil
}
