package gp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	fileFormat  = "covary-model"
	fileVersion = 1
)

// MaxFileSize is the size in bytes of the largest model file: 2 GiB.
const MaxFileSize int64 = 2 << 30

// envelope is the part of a model file that every version shares.
type envelope struct {
	Format   string          `json:"format"`
	Version  int             `json:"version"`
	Checksum string          `json:"sha256"` // of Content, without white space between tokens
	Content  json.RawMessage `json:"content"`
}

func checksum(compact []byte) string { return fmt.Sprintf("%x", sha256.Sum256(compact)) }

// Save writes p as self-contained, versioned JSON: the data with their labels,
// and each member's model, weight and solver. Every later release can load it.
// A model that holds a closure or a custom kernel gives [ErrUnsupported], and
// then nothing is written.
func Save(w io.Writer, p Predictor) error {
	record, err := newContentRecord(p.Members())
	if err != nil {
		return err
	}
	content, err := json.Marshal(record)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrModel, err)
	}
	head := fmt.Sprintf("{\"format\": %q, \"version\": %d, \"sha256\": %q,\n\"content\": ", fileFormat, fileVersion, checksum(content))
	const tail = "}\n"
	if int64(len(head)+len(content)+len(tail)) > MaxFileSize {
		return fmt.Errorf("%w: the model file would be above 2 GiB; keep fewer rows", ErrTooLarge)
	}
	for _, part := range [][]byte{[]byte(head), content, []byte(tail)} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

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
	text, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if int64(len(text)) > MaxFileSize {
		return nil, fmt.Errorf("%w: a model file has at most 2 GiB", ErrTooLarge)
	}
	content, err := unwrap(text)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFile, err)
	}
	var record contentRecord
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&record); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFile, err)
	}
	p, err := record.restore(ctx, cmp.Or(s, &LoadSettings{}).MaxMemory)
	if err != nil && ctx.Err() == nil && !errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("%w: %w", ErrFile, err)
	}
	return p, err
}

// unwrap returns the content of a model file, if the envelope vouches for it.
func unwrap(text []byte) ([]byte, error) {
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	var e envelope
	err := json.Unmarshal(text, &e)
	var syntax *json.SyntaxError
	switch {
	case len(text) == 0:
		return nil, errors.New("it is empty; save the model again")
	case errors.As(err, &syntax) && text[0] == '{' && syntax.Offset >= int64(len(text)):
		return nil, fmt.Errorf("it is truncated after %d bytes; copy or save it again", len(text))
	case errors.As(err, &syntax) && text[0] == '{':
		return nil, fmt.Errorf("it is damaged at byte %d (%w); copy or save it again", syntax.Offset, err)
	case e.Format != fileFormat:
		return nil, errors.New("it is not a Covary model; make one with gp.Save or gpdemo fit -o")
	case e.Version > fileVersion:
		return nil, fmt.Errorf("it has format version %d, and this release reads up to %d; use a newer release", e.Version, fileVersion)
	}
	var content bytes.Buffer
	if err != nil || e.Version < 1 || json.Compact(&content, e.Content) != nil || checksum(content.Bytes()) != e.Checksum {
		return nil, errors.New("it was edited or damaged, as its checksum does not match; restore it or save the model again")
	}
	return content.Bytes(), nil
}
