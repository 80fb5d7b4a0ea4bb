// Package chart lays out pictures on gonum/plot: grids of panels with their
// legends outside, in one style. Whatever text it is given is drawn as text.
package chart

import (
	"fmt"
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"example.com/covary/internal/files/safetext"
)

// Sheet is a titled grid of panels, in which nil leaves a gap. Legends go below
// the axes, so they never cover data.
type Sheet struct {
	Title     string
	Rows      [][]*Panel
	Cell      vg.Point    // the size of one panel
	Heights   []vg.Length // of the first rows, where they differ from the cell's
	OneLegend bool        // for the whole sheet, in place of one for each panel
}

// Formats returns the file formats of pictures.
func Formats() []string { return []string{"png", "svg", "pdf"} }

// The sizes of a sheet, in points.
const (
	margin      = 12
	titleHeight = 34
	legendLine  = 19
	swatchWidth = 28
)

// Write draws the sheet in one of the Formats.
func (s Sheet) Write(w io.Writer, format string) error {
	size := vg.Point{X: s.Cell.X*vg.Length(len(s.Rows[0])) + margin, Y: titleHeight + margin}
	for i := range s.Rows {
		size.Y += s.cell(i).Y + s.legendHeight(i)
	}
	var canvas vg.CanvasWriterTo
	switch format {
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(108))}
	case "svg":
		canvas = vgsvg.New(size.X, size.Y)
	case "pdf":
		canvas = outlined{faithful{vgpdf.New(size.X, size.Y)}}
	default:
		return fmt.Errorf("unknown picture format %q; choose png, svg or pdf", format)
	}
	s.draw(draw.New(harmless{canvas}))
	_, err := canvas.WriteTo(w)
	return err
}

func (s Sheet) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	c.FillText(lettering(17, text.XCenter), vg.Point{X: c.Center().X, Y: c.Max.Y - titleHeight/2 - 2}, Fit(s.Title, 17, c.Size().X-2*margin))
	top := c.Max.Y - titleHeight
	for i, row := range s.Rows {
		for j, p := range row {
			if p != nil {
				corner := vg.Point{X: s.Cell.X * vg.Length(j), Y: top - s.cell(i).Y}
				cell := draw.Canvas{Canvas: c, Rectangle: vg.Rectangle{Min: corner, Max: corner.Add(s.cell(i))}}
				p.drawIn(draw.Crop(cell, margin, -margin/2, margin/2, -margin/2))
			}
		}
		top -= s.cell(i).Y
		for j, legend := range s.legends(i) {
			legend.draw(c, vg.Point{X: s.Cell.X*vg.Length(j) + 2*margin, Y: top})
		}
		top -= s.legendHeight(i)
	}
}

// cell returns the size of the panels in a row.
func (s Sheet) cell(row int) vg.Point {
	if row < len(s.Heights) {
		return vg.Point{X: s.Cell.X, Y: s.Heights[row]}
	}
	return s.Cell
}

// legends returns those below one row, from left to right.
func (s Sheet) legends(row int) []legend {
	var all []legend
	switch {
	case !s.OneLegend:
		for _, p := range s.Rows[row] {
			all = append(all, newLegend(s.Cell.X-2*margin, p))
		}
	case row == len(s.Rows)-1:
		all = append(all, newLegend(s.Cell.X*vg.Length(len(s.Rows[0]))-2*margin, slices.Concat(s.Rows...)...))
	}
	return all
}

func (s Sheet) legendHeight(row int) vg.Length {
	lines := 0
	for _, legend := range s.legends(row) {
		lines = max(lines, len(legend.lines))
	}
	return legendLine * vg.Length(lines)
}

func lettering(size vg.Length, align text.XAlignment) text.Style {
	return text.Style{Color: Black, Font: Sans(size), XAlign: align, YAlign: text.YCenter, Handler: plot.DefaultTextHandler}
}

// Fit returns text made harmless, and cut to that width at that size.
func Fit(words string, size, width vg.Length) string {
	words = safetext.Line(safetext.Shorten(words, 200))
	style := lettering(size, text.XLeft)
	for limit := 200; limit > 1 && style.Width(words) > width; limit-- {
		words = safetext.Shorten(words, limit)
	}
	return words
}

// harmless spells out control characters, which XML forbids, in whatever text reaches the canvas.
type harmless struct{ vg.CanvasWriterTo }

func (c harmless) FillString(face font.Face, at vg.Point, text string) {
	c.CanvasWriterTo.FillString(face, at, safetext.Line(text))
}
