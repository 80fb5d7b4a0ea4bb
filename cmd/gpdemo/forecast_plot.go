package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/internal/files/outfile"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/internal/pictures/forecastplot"
)

// draw shows one series with its parts, or the forecasts of the first few of many.
func (c *forecastCommand) draw(cmd *cobra.Command, in *collection, outcomes []seriesOutcome) (err error) {
	if c.plot == "" {
		return nil
	}
	var views []forecastplot.View
	for _, o := range slices.DeleteFunc(slices.Clone(outcomes), func(o seriesOutcome) bool { return o.model == nil }) {
		view := forecastplot.View{Name: o.name, Model: o.model, Forecast: o.forecast, Level: c.level}
		if c.ahead == 0 {
			view.Actual = o.holdout.Actual
		}
		views = append(views, view)
	}
	var sheet chart.Sheet
	switch title := "Forecast of " + in.target.name; {
	case len(views) == 0:
		return fmt.Errorf("cannot draw %s: none of the first %d series has a forecast", c.plot, mostShown)
	case len(outcomes) == 1:
		sheet, err = forecastplot.One(cmd.Context(), cmp.Or(views[0].Name, title), views[0])
		if err != nil {
			return err
		}
	case len(views) < len(outcomes):
		sheet = forecastplot.Many(fmt.Sprintf("%s: the first %d of %d series", title, len(views), len(outcomes)), views)
	default:
		sheet = forecastplot.Many(title, views)
	}
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(c.plot), "."))
	return outfile.Write(cmd.Context(), c.plot, func(w io.Writer) error { return sheet.Write(w, format) })
}
