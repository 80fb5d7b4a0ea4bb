package chart

import (
	"image"
	"image/color"

	"gonum.org/v1/plot/vg"
)

// faithful makes gonum's PDF canvas draw colours and images as its other canvases do.
type faithful struct{ vg.CanvasWriterTo }

// SetColor passes on the plain components. The canvas takes premultiplied ones
// for them, which turns pale colours grey.
func (c faithful) SetColor(shade color.Color) {
	if shade != nil {
		shade = color.RGBA(color.NRGBAModel.Convert(shade).(color.NRGBA))
	}
	c.CanvasWriterTo.SetColor(shade)
}

// DrawImage mirrors the page first, because the canvas draws images upside down.
func (c faithful) DrawImage(area vg.Rectangle, img image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: area.Min.Y + area.Max.Y})
	c.Scale(1, -1)
	c.CanvasWriterTo.SetColor(color.Black) // the last colour's transparency would apply
	c.CanvasWriterTo.DrawImage(area, img)
}
