package figures

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/pictures/chart"
)

// series is rows with one input column, and what their axes show.
type series struct {
	x, y         []float64
	xName, yName string
	dated        bool
}

func newSeries(d gp.Data) (series, error) {
	if _, columns := points.Dims(d.X); columns != 1 {
		return series{}, fmt.Errorf("%w: the picture needs one input column, not %d; choose one with --x", fault.ErrData, columns)
	}
	s := series{x: mat.Col(nil, 0, d.X), y: d.Y, xName: "x", yName: cmp.Or(d.Labels.Output.Name, "y")}
	for _, input := range d.Labels.Inputs {
		s.xName, s.dated = cmp.Or(input.Name, "x"), input.Kind == gp.DateColumn
	}
	return s, nil
}

func (s series) data() gp.Data { return gp.Series(s.x, s.y) }

func (s series) first(n int) series {
	s.x, s.y = s.x[:n], s.y[:n]
	return s
}

// panel returns empty axes with the input along the bottom.
func (s series) panel(title, yLabel string) *chart.Panel {
	p := chart.NewPanel(title, s.xName, yLabel)
	if s.dated {
		p.X.Tick.Marker = chart.DateTicks{}
	}
	return p
}

// describe names one value of the input.
func (s series) describe(x float64) string {
	if s.dated {
		return dates.Time(x).Format(time.DateOnly)
	}
	return fmt.Sprintf("x = %.4g", x)
}

// Sinusoid returns 25 rows of sin(2πx) plus noise of sd 0.2, one from each 25th of [0, 1].
func Sinusoid(seed uint64) gp.Data { return sinusoid(seed).data() }

func sinusoid(seed uint64) series {
	random, x := rand.New(rand.NewPCG(seed, 0)), make([]float64, 25)
	for i := range x {
		x[i] = (float64(i) + random.Float64()) / float64(len(x))
	}
	return noisySine(x, 0.2, random)
}

func sine(x float64) float64 { return math.Sin(2 * math.Pi * x) }

func noisySine(x []float64, sd float64, random *rand.Rand) series {
	y := apply(x, func(x float64) float64 { return sine(x) + sd*random.NormFloat64() })
	return series{x: x, y: y, xName: "x", yName: "y"}
}
