package gpplot

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/internal/pictures/chart"
)

// Settings are the options of a picture. A nil pointer gives the defaults.
type Settings struct {
	// Title replaces the default title.
	Title string
	// Level is the probability of the bands, between 0 and 1. 0: 0.95.
	Level float64
	// Reach holds inputs, one a row, that the picture must cover besides the
	// data: a forecast's, say. With one input, if they span under 1% of the data's
	// range, only the data near them are shown.
	Reach mat.Matrix
	// Unseen are observations that the model was not given. They are drawn in a
	// colour of their own.
	Unseen gp.Data
	// Captions replace the titles of the first panels of [Components].
	Captions []string
}

// Picture is a finished drawing. It is immutable.
type Picture struct {
	sheet func() chart.Sheet // drawing changes a sheet's axes, so each gets its own
}

// Write writes the picture in the format "png", "svg" or "pdf".
func (p *Picture) Write(w io.Writer, format string) error {
	if !slices.Contains(chart.Formats(), format) {
		return fmt.Errorf("%w: pictures are png, svg or pdf, not %q", gp.ErrUnsupported, format)
	}
	return p.sheet().Write(w, format)
}

// Save writes the picture to a file, in the format that its extension names.
// If that fails, any earlier file is left whole.
func (p *Picture) Save(ctx context.Context, path string) error {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	return outfile.Write(ctx, path, func(w io.Writer) error { return p.Write(w, format) })
}
