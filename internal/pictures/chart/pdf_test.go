package chart

import (
	"image"
	"image/color"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"
)

type recording struct {
	*recorder.Canvas
	io.WriterTo
}

func (recording) Size() (x, y vg.Length) { return 100, 100 }

func TestPDFKeepsHuesAndTurnsImages(t *testing.T) {
	var record recorder.Canvas
	c := faithful{recording{Canvas: &record}}
	c.SetColor(Pale(Blue))
	c.DrawImage(vg.Rectangle{Min: vg.Point{Y: 10}, Max: vg.Point{X: 5, Y: 30}}, image.NewGray(image.Rect(0, 0, 1, 1)))
	assert.Equal(t, color.RGBA{0x00, 0x72, 0xb2, 0x40}, record.Actions[0].(*recorder.SetColor).Color)
	assert.Equal(t, vg.Point{Y: 40}, record.Actions[2].(*recorder.Translate).Point)
	assert.Equal(t, -1.0, record.Actions[3].(*recorder.Scale).Y)
}
