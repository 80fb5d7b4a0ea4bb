package figures

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/internal/pictures/chart"
)

// heat shades the square from lo to hi by values, whose rows run upwards: blue
// where they are positive, vermilion where negative, and in full from the given size on.
func heat(p *chart.Panel, values mat.Matrix, lo, hi, full float64) {
	rows, cols := values.Dims()
	img := image.NewNRGBA(image.Rect(0, 0, cols, rows))
	for i := range rows {
		for j := range cols {
			img.SetNRGBA(j, rows-1-i, shade(values.At(i, j)/full))
		}
	}
	p.Add(plotter.NewImage(img, lo, lo, hi, hi))
}

func shade(fraction float64) color.NRGBA {
	if fraction < 0 {
		return tint(chart.Vermilion, min(-fraction, 1))
	}
	return tint(chart.Blue, min(fraction, 1))
}

// heatKey adds to the legend the shades between two fractions of a heat map's full size.
func heatKey(p *chart.Panel, label string, from, to float64) {
	p.Key(label, ramp{from, to})
}

// tint runs from white at 0 to c at 1.
func tint(c color.NRGBA, amount float64) color.NRGBA {
	mix := func(v uint8) uint8 { return uint8(math.Round(255 - amount*(255-float64(v)))) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), 0xff}
}

type ramp struct{ from, to float64 }

func (r ramp) Thumbnail(c *draw.Canvas) {
	const steps = 12
	for i, fraction := range span(steps, r.from, r.to) {
		left := c.Min.X + c.Size().X*vg.Length(i)/steps
		c.FillPolygon(shade(fraction), []vg.Point{{X: left, Y: c.Min.Y}, {X: left, Y: c.Max.Y}, c.Max, {X: c.Max.X, Y: c.Min.Y}})
	}
}
