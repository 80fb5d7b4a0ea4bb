package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// entry is one item of a legend.
type entry struct {
	label  string
	swatch plot.Thumbnailer
}

func (e entry) width() vg.Length { return swatchWidth + lettering(12, text.XLeft).Width(e.label) + 20 }

// legend is entries set in centred lines.
type legend struct {
	lines [][]entry
	width vg.Length
}

func newLegend(width vg.Length, panels ...*Panel) legend {
	l, seen := legend{width: width}, map[string]bool{}
	for _, p := range slices.DeleteFunc(panels, func(p *Panel) bool { return p == nil }) {
		for _, e := range p.entries {
			if seen[e.label] {
				continue
			}
			seen[e.label] = true
			if len(l.lines) == 0 || lineWidth(l.lines[len(l.lines)-1])+e.width() > width {
				l.lines = append(l.lines, nil)
			}
			l.lines[len(l.lines)-1] = append(l.lines[len(l.lines)-1], e)
		}
	}
	return l
}

func lineWidth(line []entry) (sum vg.Length) {
	for _, e := range line {
		sum += e.width()
	}
	return sum
}

func (l legend) draw(c draw.Canvas, topLeft vg.Point) {
	for i, line := range l.lines {
		at := topLeft.Add(vg.Point{X: (l.width-lineWidth(line))/2 + margin, Y: -legendLine * (vg.Length(i) + 0.5)})
		for _, e := range line {
			box := vg.Rectangle{Min: at.Add(vg.Point{Y: -5}), Max: at.Add(vg.Point{X: swatchWidth - 5, Y: 5})}
			e.swatch.Thumbnail(&draw.Canvas{Canvas: c, Rectangle: box})
			c.FillText(lettering(12, text.XLeft), at.Add(vg.Point{X: swatchWidth, Y: 1}), e.label)
			at.X += e.width()
		}
	}
}
