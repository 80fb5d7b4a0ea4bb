package gp

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	fileFormat  = "covary-model"
	fileVersion = 3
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
// A model that holds a closure or a custom kernel gives [ErrUnsupported],
// and then nothing is written.
func Save(w io.Writer, p Predictor) error {
	if w == nil {
		return errors.New("cannot save the model: the writer is nil")
	}
	if err := checkPredictor(p); err != nil {
		return err
	}
	record, err := newContentRecord(p)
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
