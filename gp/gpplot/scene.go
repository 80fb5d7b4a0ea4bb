package gpplot

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/gp"
	"example.com/covary/gp/spatial"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/pictures/chart"
)

// scene is the data and the checked settings of a picture.
type scene struct {
	title     string
	level     float64
	captions  []string
	inputs    []gp.Column
	target    string
	labels    gp.Labels
	model     gp.Model // of the heaviest member
	observed  gp.ModelTraits
	plane     spatial.Plane
	variogram *spatial.Variogram // to go beside a map, or nil
	rates     bool               // y and unseenY are counts divided by their exposures

	x, unseenX, reach points.Set
	y, unseenY        []float64
	noiseVar          []float64 // of y, if it has error bars
}

func newScene(p gp.Predictor, s *Settings) (*scene, error) {
	if p == nil || reflect.ValueOf(p).IsNil() || reflect.ValueOf(p).Elem().IsZero() {
		return nil, fmt.Errorf("%w: there is no model to draw", gp.ErrModel)
	}
	s = cmp.Or(s, &Settings{})
	d := p.Data()
	sc := &scene{
		title: s.Title, level: cmp.Or(s.Level, 0.95), captions: slices.Clone(s.Captions),
		inputs: d.Labels.Inputs, target: cmp.Or(d.Labels.Output.Name, "y"), y: d.Y, noiseVar: d.NoiseVar, unseenY: s.Unseen.Y,
	}
	sc.labels, sc.model = d.Labels, p.Members()[0].Posterior.Model()
	sc.plane, _ = spatial.PlaneOf(p) // without one, no two inputs are a place
	sc.observed = sc.model.Traits()
	if !(sc.level > 0 && sc.level < 1) {
		return nil, fmt.Errorf("%w: the level is %v; give a probability between 0 and 1", gp.ErrModel, sc.level)
	}
	if err := s.Unseen.Check(); err != nil {
		return nil, err
	}
	if len(d.Exposure) > 0 {
		sc.y, sc.unseenY = perExposure(sc.y, d.Exposure), perExposure(sc.unseenY, s.Unseen.Exposure)
		sc.rates, sc.target = true, sc.target+" per unit of exposure"
	}
	sc.turnAngles()
	columns := 0
	sets := []*points.Set{&sc.x, &sc.unseenX, &sc.reach}
	for i, x := range []mat.Matrix{d.X, s.Unseen.X, s.Reach} {
		set, err := points.View(x)
		if err != nil {
			return nil, err
		}
		if set.Len == 0 {
			continue
		}
		columns = cmp.Or(columns, set.Dim)
		if set.Dim != columns {
			return nil, fmt.Errorf("%w: the picture is asked to show inputs of %d and of %d columns", gp.ErrData, columns, set.Dim)
		}
		*sets[i] = set
	}
	if columns == 0 {
		return nil, fmt.Errorf("%w: with no data, Settings.Reach must say where to draw the prior", gp.ErrData)
	}
	for j := len(sc.inputs); j < columns; j++ {
		name := "x"
		if columns > 1 {
			name += strconv.Itoa(j + 1)
		}
		sc.inputs = append(sc.inputs, gp.Column{Name: name})
	}
	sc.zoom()
	return sc, nil
}

// turnAngles puts the targets, if they are angles, on the prediction's turn.
func (s *scene) turnAngles() {
	if t := s.model.Transform; s.observed.Linear && t != gp.NoTransform {
		s.y, s.unseenY = slices.Clone(s.y), slices.Clone(s.unseenY)
		for _, values := range [][]float64{s.y, s.unseenY} {
			for i, y := range values {
				values[i] = t.Apply(y)
			}
		}
	}
}

// perExposure returns counts as rates. Without an exposure they stay as they are.
func perExposure(counts, exposure []float64) []float64 {
	if len(exposure) == 0 {
		return counts
	}
	return floats.DivTo(make([]float64, len(counts)), counts, exposure)
}

func columnOf(set points.Set, j int) []float64 {
	if set.Len == 0 {
		return nil
	}
	return set.Column(j)
}

// shown returns all the values of input j that the picture must cover.
func (s *scene) shown(j int) []float64 {
	return slices.Concat(columnOf(s.x, j), columnOf(s.unseenX, j), columnOf(s.reach, j))
}

// grid returns n evenly spaced values over all that is shown of input j.
func (s *scene) grid(j, n int) []float64 {
	low, high := span(s.shown(j))
	return floats.Span(make([]float64, n), low, high)
}

// span is the extent of values, made wider if it is a single point.
func span(values []float64) (low, high float64) {
	low, high = extent(values)
	if low == high {
		high += max(1, math.Abs(low)*1e-6) // not downwards, where brownian is undefined
	}
	return low, high
}

func extent(columns ...[]float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, column := range columns {
		for _, v := range column {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}

// drawable refuses values that no axis can hold.
func drawable(columns ...[]float64) error {
	if low, high := extent(columns...); !(low > -1e300 && high < 1e300) {
		return fmt.Errorf("%w: the values to draw run from %v to %v; stay nearer the data, or rescale them", gp.ErrData, low, high)
	}
	return nil
}

// calendar gives axis dates, if input j has them.
func (s *scene) calendar(axis *plot.Axis, j int) {
	if s.inputs[j].Kind == gp.DateColumn {
		axis.Tick.Marker = chart.DateTicks{}
	}
}

// pad leaves a margin at both ends of a finished axis.
func pad(axis *plot.Axis) {
	margin := max((axis.Max-axis.Min)/40, max(-axis.Min, axis.Max)*1e-10, 1e-300)
	if axis.Min == 0 && axis.Max == 0 {
		margin = 1
	}
	axis.Min, axis.Max = axis.Min-margin, axis.Max+margin
}

func (s *scene) percent() string { return strconv.FormatFloat(100*s.level, 'g', 6, 64) + "%" }

// cloud is points to draw.
type cloud struct{ x, y []float64 }

func (c cloud) markUnseen(panel *chart.Panel) {
	style := draw.GlyphStyle{Color: chart.Vermilion, Radius: 2, Shape: draw.BoxGlyph{}}
	if len(c.x) > 500 {
		style.Radius = 1
	}
	panel.Marks("not used in the fit", c.x, c.y, style)
}

// thin keeps all of a few thousand points, and of more the first in each cell
// of a grid about as fine as the dots.
func thin(x, y []float64) (c cloud) {
	const across, up = 400, 200
	if len(x) <= 5000 {
		return cloud{slices.Clone(x), slices.Clone(y)}
	}
	cellOf := func(values []float64, cells int) func(int) int {
		low, high := extent(values)
		return func(i int) int {
			if place := (values[i] - low) / (high - low); place > 0 {
				return int(place * float64(cells-1))
			}
			return 0
		}
	}
	column, row := cellOf(x, across), cellOf(y, up)
	taken := make([]bool, across*up)
	for i := range x {
		if cell := row(i)*across + column(i); !taken[cell] {
			taken[cell] = true
			c.x, c.y = append(c.x, x[i]), append(c.y, y[i])
		}
	}
	return c
}
