package chart

import (
	"image/color"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Okabe and Ito's palette, whose colours stay apart under colour blindness.
var (
	Black     = color.NRGBA{0x20, 0x20, 0x20, 0xff}
	Grey      = color.NRGBA{0x99, 0x99, 0x99, 0xff}
	Blue      = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	Vermilion = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
)

// Pale returns c thinned, so that what lies below shows through.
func Pale(c color.NRGBA) color.NRGBA {
	c.A = 0x40
	return c
}

// The widths of lines.
const (
	Thin  vg.Length = 1.2
	Thick vg.Length = 2.4
)

// Solid returns the style of an unbroken line.
func Solid(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

// Dashed returns the style of a broken line.
func Dashed(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width, Dashes: []vg.Length{5, 4}}
}

// Sans returns the font of all text.
func Sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// Distinct returns the colour of category i. After the palette's seven, they repeat in darker shades.
func Distinct(i int) color.NRGBA {
	palette := []color.NRGBA{
		Blue, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0x56, 0xb4, 0xe9, 0xff}, Vermilion, {0xf0, 0xe4, 0x42, 0xff},
	}
	c := palette[i%len(palette)]
	darken := func(v uint8) uint8 { return uint8(2 * int(v) / (2 + i/len(palette))) }
	return color.NRGBA{darken(c.R), darken(c.G), darken(c.B), 0xff}
}
