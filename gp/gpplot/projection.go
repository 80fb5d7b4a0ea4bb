package gpplot

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/globe"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/pictures/chart"
)

// projection lays two inputs out on the page, with a grid over them.
type projection struct {
	across, up int       // which inputs
	x, y       []float64 // the grid
	aspect     float64   // the true width over the height, or 0 if the inputs have unlike units
	// On the globe, longitudes are moved by whole turns to lie from west to west + 360.
	onGlobe bool
	west    float64
}

// project returns the projection of two inputs, with about the given number of grid points.
func (s *scene) project(first, second, cells int) projection {
	p := projection{across: first, up: second}
	placed := s.plane.Named && min(s.plane.East, s.plane.North) == first && max(s.plane.East, s.plane.North) == second
	if placed {
		p.across, p.up = s.plane.East, s.plane.North
	}
	longitudes, geographic := s.shown(p.across), placed && s.plane.Degrees
	p.onGlobe = placed && s.plane.Globe
	if p.onGlobe {
		p.west = globe.WesternEdge(longitudes)
	}
	left, right := span(p.wrapped(longitudes))
	bottom, top := span(s.shown(p.up))
	if geographic {
		top = min(top, 90)
		bottom = min(bottom, top-1e-6)
	}
	ratio := (right - left) / (top - bottom)
	dated := s.inputs[first].Kind == gp.DateColumn || s.inputs[second].Kind == gp.DateColumn
	switch {
	case geographic:
		p.aspect = ratio * math.Cos((bottom+top)/2*math.Pi/180)
	case placed, !dated && ratio > 1.0/3 && ratio < 3:
		p.aspect = ratio
	}
	if !(p.aspect > 1.0/thinnest && p.aspect < thinnest) {
		p.aspect = 0
	}
	columns := math.Sqrt(float64(cells) * p.shape())
	p.x = floats.Span(make([]float64, int(columns)), left, right)
	p.y = floats.Span(make([]float64, int(float64(cells)/columns)), bottom, top)
	return p
}

// thinnest is the ratio of the sides beyond which a true map would be a mere line.
const thinnest = 12

// shape is the width of the map over its height.
func (p projection) shape() float64 {
	if p.aspect == 0 {
		return 1.1
	}
	return p.aspect
}

func (p projection) wrapped(longitudes []float64) []float64 {
	if p.onGlobe {
		return globe.Wrapped(longitudes, p.west)
	}
	return slices.Clone(longitudes)
}

// place returns where the points lie on the map.
func (p projection) place(x points.Set) cloud {
	return cloud{p.wrapped(columnOf(x, p.across)), columnOf(x, p.up)}
}

// points returns the grid row by row from the bottom, with the other inputs as in base.
func (p projection) points(base []float64) *mat.Dense {
	grid := mat.NewDense(len(p.x)*len(p.y), len(base), slices.Repeat(base, len(p.x)*len(p.y)))
	for i := range len(p.x) * len(p.y) {
		x := p.x[i%len(p.x)]
		if p.onGlobe {
			x = math.Remainder(x, 360)
		}
		grid.Set(i, p.across, x)
		grid.Set(i, p.up, p.y[i/len(p.x)])
	}
	return grid
}

// panel returns empty axes for a map.
func (s *scene) panel(p projection, title string) *chart.Panel {
	panel := chart.NewPanel(title, s.inputs[p.across].Name, s.inputs[p.up].Name)
	panel.Aspect = p.aspect
	s.calendar(&panel.X, p.across)
	s.calendar(&panel.Y, p.up)
	if p.onGlobe {
		panel.X.Tick.Marker = chart.LongitudeTicks{}
	}
	return panel
}

// sheet sets maps side by side or, if they are wide, one under another.
func (p projection) sheet(title string, panels []*chart.Panel) chart.Sheet {
	const area, labelsAcross, labelsUp = 420 * 380, 165, 80
	width := min(math.Sqrt(area*p.shape()), 900, 620*p.shape())
	sheet := chart.Sheet{Title: title, OneLegend: true, Rows: [][]*chart.Panel{panels}}
	sheet.Cell = vg.Point{X: vg.Length(max(width, 200) + labelsAcross), Y: vg.Length(max(width/p.shape(), 110) + labelsUp)}
	switch {
	case p.shape() > 1.8:
		sheet.Rows = slices.Collect(slices.Chunk(panels, 1))
	case len(panels) == 4:
		sheet.Rows = slices.Collect(slices.Chunk(panels, 2))
	}
	return sheet
}
