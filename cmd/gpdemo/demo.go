package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/gp/gpplot"
	"example.com/covary/internal/files/co2"
	"example.com/covary/internal/files/table"
	"example.com/covary/internal/score"
)

// demoKernel has the parts of Rasmussen and Williams's model, §5.4.3: a slow rise,
// a yearly cycle that drifts, and irregularities over years and over months.
const demoKernel = "2500*rbf(length=50) + 4*rbf(length=100)*periodic(length=1, period=fixed(1)) + " +
	"0.25*rq(length=1, alpha=1) + 0.01*rbf(length=0.1)"

func newDemoCommand() *cobra.Command {
	fit := fitCommand{kernel: demoKernel, plot: "co2.png", model: modelFlags{trend: "constant", transform: "none", solverFlags: solverFlags{name: "auto"}, starts: 1}}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Fit and forecast the Mauna Loa CO₂ series, which is built in",
		Example: `  gpdemo demo
  gpdemo demo --plot forecast.svg -o co2.json`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error { return runDemo(cmd, &fit) },
	}
	plotFlag(cmd, &fit.plot, "the forecast")
	cmd.Flags().StringVarP(&fit.output, "output", "o", "", "save the `MODEL`, for predict and update")
	return cmd
}

func runDemo(cmd *cobra.Command, fit *fitCommand) error {
	ctx := cmd.Context()
	if err := checkOutputPaths(cmd, nil, fit.plot, fit.output); err != nil {
		return err
	}
	t, err := table.Read(ctx, strings.NewReader(co2.CSV), "monthly CO₂ at Mauna Loa in ppm", table.Options{})
	if err != nil {
		return err
	}
	d, err := newDataset(t, &table.Choice{X: t.Columns[:1], Y: t.Columns[1]})
	if err != nil {
		return err
	}
	f, err := fit.fit(cmd, d)
	if err == nil {
		err = fit.assess(ctx, f)
	}
	if err != nil {
		return err
	}
	r := f.report()
	years := []float64{2003, 2005, 2010, 2015, 2020}
	m, err := f.predictor.Predict(ctx, gp.Points(years...))
	if err != nil {
		return err
	}
	r.table(forecastTable(years, m))
	r.line("The intervals suppose that the past goes on. Since 2001, CO₂ has in fact risen faster.")
	r.gap()

	settings := &gpplot.Settings{Title: "CO₂ at Mauna Loa in ppm, and its forecast", Reach: gp.Points(slices.Max(years))}
	if err := savePlot(ctx, fit.plot, gpplot.Prediction, f.predictor, settings); err != nil {
		return err
	}
	if err := saveModel(cmd, fit.output, f.predictor); err != nil {
		return err
	}
	r.field("Picture", "%s", fit.plot)
	r.field("Measured by", "%s", co2.Credit)
	r.field("Your own data", "gpdemo fit FILE --kernel auto --plot fit.png")
	if err := demoEquivalence(ctx, r); err != nil {
		return err
	}
	warn(cmd, f.warnings...)
	return r.print(cmd)
}

func forecastTable(years []float64, m *gp.Marginals) [][]string {
	rows := [][]string{{"start of", "forecast", "95% interval"}}
	for i, year := range years {
		lower, upper := m.Interval(i, score.Level)
		rows = append(rows, []string{short(year), short(m.Mean[i]), short(lower) + " to " + short(upper)})
	}
	return rows
}
