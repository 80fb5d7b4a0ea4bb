// Package experimentplot draws what some experiments have shown.
package experimentplot

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/experiment"
	"example.com/covary/gp"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/internal/pictures/chart"
)

// mostPanels is how many a picture holds.
const mostPanels = 24

var (
	runGlyph   = draw.GlyphStyle{Color: chart.Black, Radius: 2.2, Shape: draw.CircleGlyph{}}
	otherGlyph = draw.GlyphStyle{Color: chart.Grey, Radius: 2.2, Shape: draw.RingGlyph{}}
	failGlyph  = draw.GlyphStyle{Color: chart.Vermilion, Radius: 3, Shape: draw.CrossGlyph{}}
	bestGlyph  = draw.GlyphStyle{Color: chart.Blue, Radius: 4.5, Shape: draw.CircleGlyph{}}
	nextGlyph  = draw.GlyphStyle{Color: chart.Vermilion, Radius: 5, Shape: draw.PyramidGlyph{}}
)

// Save writes the picture of a report to a file, in the format that its extension
// names. If that fails, any earlier file is left whole.
func Save(ctx context.Context, path string, r *experiment.Report) error {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	return outfile.Write(ctx, path, func(w io.Writer) error { return Write(w, format, r) })
}

// Write draws a report as "png", "svg" or "pdf". With one goal it shows the progress, and a slice along
// each input through the best run. With several it shows the front, for each pair of goals.
func Write(w io.Writer, format string, r *experiment.Report) error {
	if !slices.Contains(chart.Formats(), format) {
		return fmt.Errorf("%w: pictures are png, svg or pdf, not %q", gp.ErrUnsupported, format)
	}
	history := r.History()
	sheet := chart.Sheet{Title: r.Target + ": " + r.Tally(), Cell: vg.Point{X: 400, Y: 250}, OneLegend: true}
	var panels []*chart.Panel
	if len(r.Goals) == 1 {
		panels = append(panels, progress(r, history))
		for _, slice := range r.Slices() {
			panels = append(panels, slicePanel(r, slice))
		}
	}
	for up := range r.Goals {
		for across := range up {
			panels = append(panels, front(r, history, across, up))
		}
	}
	if len(panels) > mostPanels {
		sheet.Title += fmt.Sprintf(" (%d of %d panels)", mostPanels, len(panels))
		panels = panels[:mostPanels]
	}
	columns := min(len(panels), 2+len(panels)/5, 4)
	if len(panels) == 1 {
		sheet.Cell = vg.Point{X: 640, Y: 420}
	}
	for some := range slices.Chunk(panels, columns) {
		row := make([]*chart.Panel, columns)
		copy(row, some)
		sheet.Rows = append(sheet.Rows, row)
	}
	return sheet.Write(w, format)
}
