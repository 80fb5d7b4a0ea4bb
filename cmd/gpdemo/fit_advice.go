package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/files/panel"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
	"example.com/covary/internal/fitting/seasons"
	"example.com/covary/internal/numeric/digits"
)

// warnOfSeries names the columns that tell apart the series which a fit on one input would pool.
func (d *dataset) warnOfSeries(t *table.Table, chosen *table.Choice) {
	if len(chosen.X) != 1 || len(chosen.MoreY) > 0 || chosen.X[0].Kind == table.Category {
		return
	}
	time := chosen.X[0]
	others := slices.DeleteFunc(slices.Clone(t.Columns), func(c *table.Column) bool {
		return slices.Contains(chosen.Used(), c) || c.Kind != table.Text && time.Kind != table.Date
	})
	if len(others) == 0 {
		return
	}
	if keys := panel.Keys(panel.Timed(time, t.Rows), time, nil, others); keys != nil {
		names := columnList(keys)
		d.warnings = append(d.warnings, fmt.Sprintf("%s holds several series, one for each %s, and this pools them: "+
			"'gpdemo forecast --by %s' takes each on its own, and --categorical %s fits them together", t.Source, safetext.Quote(names), names, names))
	}
}

func columnList(columns []*table.Column) string { return strings.Join(table.Names(columns), ",") }

// warnOfSeason points to forecast if a fit on one input has missed a season.
func (f *fitted) warnOfSeason() {
	if len(f.inputs) != 1 || f.inputs[0].isCategory || f.residuals.Probabilities(0) != nil {
		return
	}
	z := func(i int) float64 { return f.residuals.Z(i, f.seen.Y[i]) }
	season, found := seasons.InResiduals(mat.Col(nil, 0, f.seen.X), f.seen.Y, z, f.inputs[0].isDate)
	if !found {
		return
	}
	period := digits.Text(season.Period, 6)
	if season.Name != "" { // the calendar knows it exactly
		period = "fixed(" + period + ")"
	}
	f.warnings = append(f.warnings, fmt.Sprintf("the residuals hold a %s season, so predictions beyond the data will miss it: "+
		"use 'gpdemo forecast', or add seasonal(period=%s) to the kernel", cmp.Or(season.Name, "regular"), period))
}
