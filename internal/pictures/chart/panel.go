package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Panel is one pair of axes. What it draws under a label goes into a legend
// outside the axes; an empty label adds nothing there. Coordinates must be finite.
type Panel struct {
	*plot.Plot
	// Aspect, unless 0, is the width of the area within the axes over its height.
	Aspect  float64
	entries []entry
}

// NewPanel returns empty axes with a title and two labels.
func NewPanel(title, x, y string) *Panel {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = Fit(title, 14, 780), Fit(x, 13, 380), Fit(y, 13, 300)
	p.Title.TextStyle.Font, p.Title.Padding = Sans(14), 6
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = Sans(13), Sans(11)
		axis.Label.Padding, axis.Tick.Length, axis.Tick.Marker = 4, 4, RoundTicks{}
	}
	return &Panel{Plot: p}
}

// drawIn draws the panel in the middle of c, as large as its aspect allows.
func (p *Panel) drawIn(c draw.Canvas) {
	if p.Aspect > 0 {
		area := p.DataCanvas(c).Size()
		spareWidth := max(0, area.X-area.Y*vg.Length(p.Aspect))
		spareHeight := max(0, area.Y-area.X/vg.Length(p.Aspect))
		c = draw.Crop(c, spareWidth/2, -spareWidth/2, spareHeight/2, -spareHeight/2)
	}
	p.Draw(c)
}

// Key adds an entry to the legend.
func (p *Panel) Key(label string, swatch plot.Thumbnailer) {
	if label != "" {
		p.entries = append(p.entries, entry{Fit(label, 12, 400), swatch})
	}
}

func pairs(x, y []float64) plotter.XYs {
	xy := make(plotter.XYs, len(x))
	for i := range xy {
		xy[i] = plotter.XY{X: x[i], Y: y[i]}
	}
	return xy
}

// Line draws a curve.
func (p *Panel) Line(label string, x, y []float64, style draw.LineStyle) {
	line := &plotter.Line{XYs: pairs(x, y), LineStyle: style}
	p.Add(line)
	p.Key(label, line)
}

// Marks draws a glyph at each point.
func (p *Panel) Marks(label string, x, y []float64, style draw.GlyphStyle) {
	if len(x) == 0 {
		return
	}
	p.Add(&plotter.Scatter{XYs: pairs(x, y), GlyphStyle: style})
	style.Radius = max(style.Radius, 2)
	p.Key(label, &plotter.Scatter{GlyphStyle: style})
}

// Dots draws points, the smaller the more there are.
func (p *Panel) Dots(label string, x, y []float64, c color.Color) {
	radius := vg.Length(3)
	switch {
	case len(x) > 3000:
		radius = 0.9
	case len(x) > 60:
		radius = 1.3
	}
	p.Marks(label, x, y, draw.GlyphStyle{Color: c, Radius: radius, Shape: draw.CircleGlyph{}})
}

// Area fills the region between two curves.
func (p *Panel) Area(label string, x, low, high []float64, c color.Color) {
	back := pairs(x, high)
	slices.Reverse(back)
	polygon := &plotter.Polygon{XYs: []plotter.XYs{append(pairs(x, low), back...)}, Color: c}
	polygon.LineStyle.Color = color.Transparent
	p.Add(polygon)
	p.Key(label, polygon)
}
