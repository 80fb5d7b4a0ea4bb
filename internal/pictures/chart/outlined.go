package chart

import (
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outlined draws text as shapes, because gonum's PDF canvas garbles every letter
// beyond ASCII.
type outlined struct{ vg.CanvasWriterTo }

func (c outlined) FillString(face font.Face, at vg.Point, text string) {
	var buffer sfnt.Buffer
	var path vg.Path
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	scale := face.Font.Size / vg.Length(em)
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(scale))
	}
	for _, letter := range text {
		// The font is built in and sound; a letter that it lacks becomes a box.
		glyph, _ := face.Face.GlyphIndex(&buffer, letter)
		advance, _ := face.Face.GlyphAdvance(&buffer, glyph, em, xfont.HintingNone)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		for _, s := range segments {
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(point(s.Args[0]))
			case sfnt.SegmentOpLineTo:
				path.Line(point(s.Args[0]))
			case sfnt.SegmentOpQuadTo:
				from, control, to := lastPoint(path), point(s.Args[0]).Scale(2), point(s.Args[1])
				path.CubeTo(from.Add(control).Scale(1.0/3), to.Add(control).Scale(1.0/3), to)
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(point(s.Args[0]), point(s.Args[1]), point(s.Args[2]))
			}
		}
		at.X += scale * vg.Length(advance)
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}

func lastPoint(path vg.Path) vg.Point { return path[len(path)-1].Pos }
