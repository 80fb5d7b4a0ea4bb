package tabular

import (
	"context"
	"io"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/gp/spatial"
	"example.com/covary/internal/fault"
)

// Cells returns the centres of square cells of that size which cover the data of a map, for
// [Model.Predict], and their grid. Any other input is held at one value, written as for [Model.Grid].
func (m *Model) Cells(size float64, held ...string) (*frame.Frame, *spatial.Grid, error) {
	grid, err := spatial.NewGrid(m.Predictor, size)
	if err != nil {
		return nil, nil, fault.Errorf(gp.ErrData, "%v: %w", fault.Use("Cell", ""), err)
	}
	names := m.names()
	one, err := m.Grid(append(slices.Clone(held), names[grid.East]+"=1", names[grid.North]+"=1")...)
	if err != nil || one.Len() > 1 {
		return nil, nil, fault.Wrong("Cell", "it spans %s and %s: hold each other input (of %s) at one value with %v, or NAME=LEVEL for a category",
			names[grid.East], names[grid.North], strings.Join(names, ", "), fault.Use("Grid", "NAME=V:V:1"))
	}
	east, north := grid.Centres()
	all := one.Rows(make([]int, len(east))).Columns()
	all[grid.East], all[grid.North] = frame.Numbers(names[grid.East], east), frame.Numbers(names[grid.North], north)
	centres, err := frame.New(all...)
	return centres, grid, err
}

// WriteRaster writes predictions at the cells of a grid as a GeoTIFF. It has a band for each
// result of [Predictions.Table] that is a number, and for each of several outputs.
func (p *Predictions) WriteRaster(ctx context.Context, w io.Writer, grid *spatial.Grid, q *Questions) error {
	table, _, err := p.Table(ctx, q)
	if err != nil {
		return err
	}
	cells := p.at.frame.Len()
	outputs := table.Len() / cells
	var bands []spatial.Band
	for k := range outputs {
		for _, c := range table.Columns()[len(p.at.x)+len(p.at.passing):] {
			if c.Kind() != frame.Number {
				continue
			}
			band := spatial.Band{Name: c.Name(), Values: make([]float64, cells)}
			if outputs > 1 {
				band.Name = p.Model.outputs()[k] + " " + band.Name
			}
			for cell := range cells {
				band.Values[cell] = c.Value(cell*outputs + k)
			}
			bands = append(bands, band)
		}
	}
	return grid.WriteGeoTIFF(w, bands...)
}
