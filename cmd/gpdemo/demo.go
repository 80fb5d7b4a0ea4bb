package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/gp/gpplot"
	"example.com/covary/internal/files/co2"
	"example.com/covary/tabular"
)

// demoKernel has the parts of Rasmussen and Williams's model, §5.4.3: a slow rise,
// a yearly cycle that drifts, and irregularities over years and over months.
const demoKernel = "2500*rbf(length=50) + 4*rbf(length=100)*periodic(length=1, period=fixed(1)) + " +
	"0.25*rq(length=1, alpha=1) + 0.01*rbf(length=0.1)"

func newDemoCommand() *cobra.Command {
	plot, output := "co2.png", ""
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Fit and forecast the Mauna Loa CO₂ series, which is built in",
		Example: `  gpdemo demo
  gpdemo demo --plot forecast.svg -o co2.json`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error { return runDemo(cmd, plot, output) },
	}
	plotFlag(cmd, &plot, "the forecast")
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the `MODEL`, for predict and update")
	return cmd
}

func runDemo(cmd *cobra.Command, plot, output string) error {
	ctx := cmd.Context()
	if err := checkOutputPaths(cmd, nil, plot, output); err != nil {
		return err
	}
	data, err := frame.Read(ctx, strings.NewReader(co2.CSV), &frame.Options{Source: "monthly CO₂ at Mauna Loa in ppm"})
	if err != nil {
		return err
	}
	f, err := tabular.Fit(ctx, data, &tabular.Spec{Kernel: demoKernel, Transform: "none", Starts: 1})
	if err != nil {
		return err
	}
	r := describeFit(f, true)
	years := []float64{2003, 2005, 2010, 2015, 2020}
	m, err := f.Predictor.Predict(ctx, gp.Points(years...))
	if err != nil {
		return err
	}
	r.table(forecastTable(years, m))
	r.line("The intervals suppose that the past goes on. Since 2001, CO₂ has in fact risen faster.")
	r.gap()

	settings := &gpplot.Settings{Title: "CO₂ at Mauna Loa in ppm, and its forecast", Reach: gp.Points(slices.Max(years))}
	if err := savePlot(ctx, plot, gpplot.Prediction, f.Predictor, settings); err != nil {
		return err
	}
	if err := saveModel(cmd, output, f.Predictor); err != nil {
		return err
	}
	r.field("Picture", "%s", plot)
	r.field("Measured by", "%s", co2.Credit)
	r.field("Your own data", "gpdemo fit FILE --plot fit.png")
	if err := demoEquivalence(ctx, r); err != nil {
		return err
	}
	warn(cmd, f.Report.Warnings...)
	return r.print(cmd)
}

func forecastTable(years []float64, m *gp.Marginals) [][]string {
	rows := [][]string{{"start of", "forecast", "95% interval"}}
	for i, year := range years {
		lower, upper := m.Interval(i, 0.95)
		rows = append(rows, []string{short(year), short(m.Mean[i]), short(lower) + " to " + short(upper)})
	}
	return rows
}
