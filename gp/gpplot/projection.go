package gpplot

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"

	"example.com/covary/gp"
	"example.com/covary/internal/kernel/tree"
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
	names := []string{s.inputs[first].Name, s.inputs[second].Name}
	lon, lat, geographic := s.geography()
	geographic = geographic && min(lon, lat) == first && max(lon, lat) == second
	if geographic {
		p.across, p.up = lon, lat
	} else if isNorthing(names[0]) && isEasting(names[1]) {
		p.across, p.up, names[0], names[1] = second, first, names[1], names[0]
	}
	longitudes := s.shown(p.across)
	p.onGlobe = geographic && tree.New(s.model.Kernel, len(s.inputs)).GlobeColumns() != nil
	if p.onGlobe {
		p.west = westernEdge(longitudes)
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
	case isEasting(names[0]) && isNorthing(names[1]), !dated && ratio > 1.0/3 && ratio < 3:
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

// geography finds a longitude and a latitude, from the kernel or else from the names.
func (s *scene) geography() (lon, lat int, found bool) {
	if columns := tree.New(s.model.Kernel, len(s.inputs)).GlobeColumns(); len(columns) > 0 {
		return columns[0], columns[1], true
	}
	var names []string
	for _, input := range s.inputs {
		names = append(names, input.Name)
	}
	return globe.Named(names, s.x)
}

func isEasting(name string) bool  { return isAxis(name, "x", "east") }
func isNorthing(name string) bool { return isAxis(name, "y", "north") }

func isAxis(name, letter, direction string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, direction) || slices.Contains([]string{letter, letter + "loc", letter + "coord", "utm_" + letter}, name)
}

// westernEdge returns the longitude after the widest gap, so that a region that
// straddles the date line or Greenwich stays in one piece.
func westernEdge(longitudes []float64) (west float64) {
	sorted := projection{onGlobe: true, west: -180}.wrapped(longitudes)
	slices.Sort(sorted)
	const negligible = 20 // degrees: with no wider gap, the map is the usual one of the world
	west = sorted[0]
	widest := max(negligible, sorted[0]+360-sorted[len(sorted)-1])
	for i, lon := range sorted[1:] {
		if gap := lon - sorted[i]; gap > widest {
			west, widest = lon, gap
		}
	}
	return west - 1e-9
}

func (p projection) wrapped(longitudes []float64) []float64 {
	moved := slices.Clone(longitudes)
	for i, lon := range moved {
		if p.onGlobe {
			moved[i] -= 360 * math.Floor((lon-p.west)/360)
		}
	}
	return moved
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
	if p.shape() > 1.8 {
		sheet.Rows = slices.Collect(slices.Chunk(panels, 1))
	}
	return sheet
}
