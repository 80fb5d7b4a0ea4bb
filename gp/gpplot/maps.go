package gpplot

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/internal/score"
)

// mapPoints is how many points a map has along each side.
const mapPoints = 80

func (s *scene) maps(ctx context.Context, p gp.Predictor) (*Picture, error) {
	across, up := s.grid(0, mapPoints), s.grid(1, mapPoints)
	grid := mat.NewDense(mapPoints*mapPoints, 2, nil)
	for i, y := range up {
		for j, x := range across {
			grid.SetRow(i*mapPoints+j, []float64{x, y})
		}
	}
	m, err := p.Predict(ctx, grid)
	if err != nil {
		return nil, err
	}
	center, centerName := score.Center(m)
	sd, sdName := make([]float64, len(m.LatentVar)), "standard deviation of the function"
	for i, variance := range m.LatentVar {
		if sd[i] = math.Sqrt(variance); centerName != "mean" {
			low, high := m.LatentInterval(i, 0.68)
			sd[i], sdName = (high-low)/2, "half the function's 68% interval"
		}
	}
	if err := drawable(across, up, center, sd); err != nil {
		return nil, err
	}
	data := thin(columnOf(s.x, 0), columnOf(s.x, 1))
	unseen := thin(columnOf(s.unseenX, 0), columnOf(s.unseenX, 1))
	draw := func(title string, values []float64, colours ramp) *chart.Panel {
		panel := chart.NewPanel(title, s.inputs[0].Name, s.inputs[1].Name)
		panel.Add(newShading(across, up, values, colours))
		if len(data.x) <= 3000 {
			panel.Marks("data", data.x, data.y, ring(chart.Black))
		} else { // even thinned, they would cover the map
			panel.Dots("some of the data", every(data.x, 1000), every(data.y, 1000), chart.Black)
		}
		cloud{every(unseen.x, 1000), every(unseen.y, 1000)}.markUnseen(panel)
		s.calendar(&panel.X, 0)
		s.calendar(&panel.Y, 1)
		return panel
	}
	return &Picture{func() chart.Sheet {
		return chart.Sheet{
			Title: cmp.Or(s.title, s.target), Cell: vg.Point{X: 540, Y: 440}, OneLegend: true,
			Rows: [][]*chart.Panel{{draw(centerName, center, viridis), draw(sdName, sd, oranges)}},
		}
	}}, nil
}

// every keeps at most n values, evenly spread.
func every(values []float64, n int) (kept []float64) {
	for i := 0; i < len(values); i += (len(values)-1)/n + 1 {
		kept = append(kept, values[i])
	}
	return kept
}

func ring(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 2.4, Shape: whiteDisc{}}
}

// whiteDisc is a ring filled with white, which shows on any colour.
type whiteDisc struct{}

func (whiteDisc) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.SetColor(color.White)
	draw.CircleGlyph{}.DrawGlyph(c, style, at)
	draw.RingGlyph{}.DrawGlyph(c, style, at)
}

// ramp is evenly spaced colours whose lightness runs one way, so that they keep
// their order under colour blindness and in grey.
type ramp [][3]float64

var (
	viridis = ramp{{68, 1, 84}, {65, 68, 135}, {42, 120, 142}, {34, 168, 132}, {122, 209, 81}, {253, 231, 37}}
	oranges = ramp{{255, 250, 240}, {253, 200, 140}, {240, 130, 50}, {190, 70, 5}, {110, 35, 5}}
)

func (r ramp) at(fraction float64) color.NRGBA {
	place := fraction * float64(len(r)-1)
	i := min(int(place), len(r)-2)
	mix := func(k int) uint8 { return uint8(math.Round(r[i][k] + (place-float64(i))*(r[i+1][k]-r[i][k]))) }
	return color.NRGBA{mix(0), mix(1), mix(2), 0xff}
}

// shading is a map with its colour scale to the right of it.
type shading struct {
	across, up []float64
	image      *image.NRGBA
	colours    ramp
	scale      plot.Axis // only its range is used
}

func newShading(across, up, values []float64, colours ramp) *shading {
	s := &shading{across: across, up: up, colours: colours, image: image.NewNRGBA(image.Rect(0, 0, len(across), len(up)))}
	s.scale.Min, s.scale.Max = extent(values)
	pad(&s.scale)
	for i, v := range values {
		s.image.SetNRGBA(i%len(across), len(up)-1-i/len(across), colours.at(s.fraction(v)))
	}
	return s
}

func (s *shading) fraction(v float64) float64 { return (v - s.scale.Min) / (s.scale.Max - s.scale.Min) }

// DataRange reaches half a cell beyond the outer points, which are the cells' centres.
func (s *shading) DataRange() (left, right, bottom, top float64) {
	dx, dy := (s.across[1]-s.across[0])/2, (s.up[1]-s.up[0])/2
	return s.across[0] - dx, s.across[len(s.across)-1] + dx, s.up[0] - dy, s.up[len(s.up)-1] + dy
}

// GlyphBoxes reserves the room for the scale.
func (s *shading) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	return []plot.GlyphBox{{X: 1, Y: 0.5, Rectangle: vg.Rectangle{Max: vg.Point{X: 84, Y: 1}}}}
}

func (s *shading) Plot(c draw.Canvas, p *plot.Plot) {
	c.DrawImage(c.Rectangle, s.image)
	const steps = 128
	strip := image.NewNRGBA(image.Rect(0, 0, 1, steps))
	for i := range steps {
		strip.SetNRGBA(0, steps-1-i, s.colours.at((float64(i)+0.5)/steps))
	}
	bar := vg.Rectangle{Min: vg.Point{X: c.Max.X + 12, Y: c.Min.Y}, Max: vg.Point{X: c.Max.X + 26, Y: c.Max.Y}}
	c.DrawImage(bar, strip)
	style := p.Y.Tick.Label
	style.XAlign = draw.XLeft
	for _, tick := range (chart.RoundTicks{}).Ticks(s.scale.Min, s.scale.Max) {
		y := c.Y(s.fraction(tick.Value))
		c.StrokeLine2(p.Y.Tick.LineStyle, bar.Max.X, y, bar.Max.X+3, y)
		c.FillText(style, vg.Point{X: bar.Max.X + 6, Y: y}, tick.Label)
	}
}
