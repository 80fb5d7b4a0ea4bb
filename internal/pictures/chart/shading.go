package chart

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Ramp is evenly spaced colours.
type Ramp [][3]float64

// The lightness of Viridis and Oranges runs one way, so they keep their order
// under colour blindness and in grey. BlueToRed is for values about a middle.
var (
	Viridis   = Ramp{{68, 1, 84}, {65, 68, 135}, {42, 120, 142}, {34, 168, 132}, {122, 209, 81}, {253, 231, 37}}
	Oranges   = Ramp{{255, 250, 240}, {253, 200, 140}, {240, 130, 50}, {190, 70, 5}, {110, 35, 5}}
	BlueToRed = Ramp{{33, 102, 172}, {120, 180, 215}, {250, 245, 200}, {240, 150, 110}, {178, 24, 43}}
)

func (r Ramp) at(fraction float64) color.NRGBA {
	place := fraction * float64(len(r)-1)
	i := min(int(place), len(r)-2)
	mix := func(k int) uint8 { return uint8(math.Round(r[i][k] + (place-float64(i))*(r[i+1][k]-r[i][k]))) }
	return color.NRGBA{mix(0), mix(1), mix(2), 0xff}
}

// Scale gives each value from Low to High a colour, and those beyond them the nearer end's.
type Scale struct {
	Ramp      Ramp
	Low, High float64
	Log       bool // equal ratios are equally far apart; Low is then positive
}

func (s Scale) fraction(v float64) float64 {
	v = min(max(v, s.Low), s.High)
	if s.Log {
		return (math.Log(v) - math.Log(s.Low)) / (math.Log(s.High) - math.Log(s.Low))
	}
	return (v - s.Low) / (s.High - s.Low)
}

// Colour returns the colour of v.
func (s Scale) Colour(v float64) color.NRGBA { return s.Ramp.at(s.fraction(v)) }

// Faded returns c with only the given share of its strength left, on a light grey.
func Faded(c color.NRGBA, strength float64) color.NRGBA {
	const blank = 240
	fade := func(v uint8) uint8 { return uint8(math.Round(blank + strength*(float64(v)-blank))) }
	return color.NRGBA{fade(c.R), fade(c.G), fade(c.B), 0xff}
}

// Shade fills the panel with a colour for each point of an even grid, row by row
// from the bottom. The scale, unless it is nil, is drawn to the right.
func (p *Panel) Shade(across, up []float64, colours []color.NRGBA, scale *Scale) {
	s := &shading{across, up, image.NewNRGBA(image.Rect(0, 0, len(across), len(up))), scale}
	for i, c := range colours {
		s.image.SetNRGBA(i%len(across), len(up)-1-i/len(across), c)
	}
	p.Add(s)
}

type shading struct {
	across, up []float64
	image      *image.NRGBA
	scale      *Scale
}

// DataRange reaches half a cell beyond the outer points, which are the cells' centres.
func (s *shading) DataRange() (left, right, bottom, top float64) {
	dx, dy := (s.across[1]-s.across[0])/2, (s.up[1]-s.up[0])/2
	return s.across[0] - dx, s.across[len(s.across)-1] + dx, s.up[0] - dy, s.up[len(s.up)-1] + dy
}

// GlyphBoxes reserves the room for the scale, even without one, so that maps side by side are of one size.
func (s *shading) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	return []plot.GlyphBox{{X: 1, Y: 0.5, Rectangle: vg.Rectangle{Max: vg.Point{X: 84, Y: 1}}}}
}

func (s *shading) Plot(c draw.Canvas, p *plot.Plot) {
	c.DrawImage(c.Rectangle, s.image)
	if s.scale == nil {
		return
	}
	const steps = 128
	strip := image.NewNRGBA(image.Rect(0, 0, 1, steps))
	for i := range steps {
		strip.SetNRGBA(0, steps-1-i, s.scale.Ramp.at((float64(i)+0.5)/steps))
	}
	bar := vg.Rectangle{Min: vg.Point{X: c.Max.X + 12, Y: c.Min.Y}, Max: vg.Point{X: c.Max.X + 26, Y: c.Max.Y}}
	c.DrawImage(bar, strip)
	style := p.Y.Tick.Label
	style.XAlign = draw.XLeft
	var marker plot.Ticker = RoundTicks{}
	if s.scale.Log {
		marker = LogTicks{}
	}
	for _, tick := range marker.Ticks(s.scale.Low, s.scale.High) {
		y := c.Y(s.scale.fraction(tick.Value))
		c.StrokeLine2(p.Y.Tick.LineStyle, bar.Max.X, y, bar.Max.X+3, y)
		c.FillText(style, vg.Point{X: bar.Max.X + 6, Y: y}, tick.Label)
	}
}

// Samples draws outlined discs, each in its own colour, which show on any shading.
func (p *Panel) Samples(label string, x, y []float64, radius vg.Length, colour func(i int) color.Color) {
	if len(x) == 0 {
		return
	}
	style := draw.GlyphStyle{Color: color.White, Radius: radius, Shape: outlinedDisc{}}
	p.Add(&plotter.Scatter{XYs: pairs(x, y), GlyphStyle: style, GlyphStyleFunc: func(i int) draw.GlyphStyle {
		return draw.GlyphStyle{Color: colour(i), Radius: radius, Shape: outlinedDisc{}}
	}})
	p.Key(label, &plotter.Scatter{GlyphStyle: style})
}

type outlinedDisc struct{}

func (outlinedDisc) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	draw.CircleGlyph{}.DrawGlyph(c, style, at)
	const dark = 90
	if lightness := color.GrayModel.Convert(style.Color).(color.Gray).Y; lightness < dark {
		style.Color = color.White
	} else {
		style.Color = Black
	}
	draw.RingGlyph{}.DrawGlyph(c, style, at)
}

// Swatch adds a box of one colour to the legend.
func (p *Panel) Swatch(label string, c color.Color) {
	p.Key(label, &plotter.Polygon{Color: c, LineStyle: Solid(Grey, Thin/2)})
}
