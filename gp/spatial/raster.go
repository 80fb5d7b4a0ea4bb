package spatial

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/globe"
)

// MaxCells is the most cells that a grid may have.
const MaxCells = 10_000_000

// Grid is square cells over a map. They are counted row by row, from the north-west corner.
type Grid struct {
	Plane
	// Left and Top are that corner, and Cell the side of a cell, in the inputs' own units.
	Left, Top, Cell float64
	Columns, Rows   int
}

// NewGrid returns the cells of that size which cover p's data. Their edges are whole multiples of it.
func NewGrid(p gp.Predictor, cell float64) (*Grid, error) {
	plane, err := PlaneOf(p)
	if err != nil {
		return nil, err
	}
	if !(cell > 0 && cell <= math.MaxFloat64) {
		return nil, fault.Wrong("Cell", "give the side of a cell as a positive number, in the units of the map")
	}
	x := p.Data().X
	east, north := mat.Col(nil, plane.East, x), mat.Col(nil, plane.North, x)
	if plane.Globe {
		east = globe.Wrapped(east, globe.WesternEdge(east))
	}
	left, top := math.Floor(slices.Min(east)/cell), math.Ceil(slices.Max(north)/cell)
	columns, rows := max(1, math.Ceil(slices.Max(east)/cell)-left), max(1, top-math.Floor(slices.Min(north)/cell))
	if !(columns*rows <= MaxCells) {
		return nil, fault.Errorf(gp.ErrTooLarge, "the map would have %.3g by %.3g cells, and the limit is %d in all; give a larger %v",
			columns, rows, MaxCells, fault.Use("Cell", ""))
	}
	return &Grid{plane, left * cell, top * cell, cell, int(columns), int(rows)}, nil
}

// Centres returns the place in the middle of each cell.
func (g *Grid) Centres() (east, north []float64) {
	for i := range g.Rows * g.Columns {
		x, y := g.Left+(float64(i%g.Columns)+0.5)*g.Cell, g.Top-(float64(i/g.Columns)+0.5)*g.Cell
		if g.Globe { // a cell may reach over the date line, or past a pole
			x, y = math.Remainder(x, 360), min(max(y, -90), 90)
		}
		east, north = append(east, x), append(north, y)
	}
	return east, north
}

// Points returns the centres as the inputs of a model that has no others.
func (g *Grid) Points() *mat.Dense {
	east, north := g.Centres()
	x := mat.NewDense(len(east), 2, nil)
	x.SetCol(min(g.East, 1), east)
	x.SetCol(min(g.North, 1), north)
	return x
}
