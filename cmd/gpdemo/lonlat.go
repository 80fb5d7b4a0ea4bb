package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/globe"
	pointset "example.com/covary/internal/numeric/points"
)

// findPlace returns the two columns of --lonlat, if it was given, and makes them inputs.
func (f *dataFlags) findPlace(t *table.Table) ([]*table.Column, error) {
	if f.lonlat == "" {
		return nil, nil
	}
	place, err := t.FindAll(f.lonlat)
	if err != nil {
		return nil, err
	}
	if len(place) != 2 || place[0] == place[1] {
		return nil, usagef("--lonlat takes two columns, the longitude and then the latitude, as in --lonlat lon,lat")
	}
	named, err := t.FindAll(f.roles.X...)
	for _, c := range place {
		if len(f.roles.X) > 0 && !slices.Contains(named, c) {
			f.roles.X = append(f.roles.X, c.Name)
		}
	}
	return place, err
}

// markPlace labels the inputs of --lonlat, and checks their values. Without the
// flag, it notes any columns that seem to need it.
func (d *dataset) markPlace(place []*table.Column, chosen *table.Choice) error {
	if place == nil {
		d.notePlace()
		return nil
	}
	var degrees [][]float64
	for i, kind := range []gp.ColumnKind{gp.LongitudeColumn, gp.LatitudeColumn} {
		j := slices.Index(chosen.X, place[i])
		if j < 0 || place[i].Kind != table.Number {
			return usagef("--lonlat names inputs that hold numbers, and %s is not one; if it was taken for the target, name that with --y",
				safetext.Quote(place[i].Name))
		}
		d.inputs[j].degrees, degrees = kind, append(degrees, mat.Col(nil, j, d.x))
	}
	if err := globe.Check(degrees[0], degrees[1]); err != nil {
		return d.locate(err)
	}
	if lon, lat, ok := d.namedPlace(); ok && d.inputs[lon].degrees == gp.LatitudeColumn && d.inputs[lat].degrees == gp.LongitudeColumn {
		d.warnings = append(d.warnings, "by their names, the columns of --lonlat are swapped: the longitude comes first")
	}
	return nil
}

func (d *dataset) notePlace() {
	if lon, lat, ok := d.namedPlace(); ok {
		names := d.inputs[lon].name + "," + d.inputs[lat].name
		d.notes = append(d.notes, fmt.Sprintf("%s and %s look like degrees, and are taken as flat; for distances on the globe, in km, add --lonlat %s",
			d.inputs[lon].name, d.inputs[lat].name, shellWord(names)))
	}
}

// namedPlace finds inputs that are named like a longitude and a latitude.
func (d *dataset) namedPlace() (lon, lat int, ok bool) {
	var names []string
	for _, c := range d.inputs {
		names = append(names, c.name)
	}
	x, err := pointset.FromMatrix(d.x)
	if err != nil {
		return 0, 0, false
	}
	return globe.Named(names, x)
}

// checkPlaces refuses points that are not on the model's globe, if it has one.
func (m *savedModel) checkPlaces(x *mat.Dense) error {
	place := tree.New(m.Members()[0].Posterior.Model().Kernel, len(m.data.Labels.Inputs)).GlobeColumns()
	if _, columns := x.Dims(); len(place) == 0 || slices.Max(place) >= columns {
		return nil
	}
	return globe.Check(mat.Col(nil, place[0], x), mat.Col(nil, place[1], x))
}
