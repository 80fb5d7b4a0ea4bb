// Command gallery draws docs/images/kernels.png: three prior samples of each kernel.
package main

import (
	"context"
	"image/color"
	"log"
	"os"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"

	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/kernels"
)

var expressions = [][]string{
	{"rbf", "matern52", "matern32", "matern12"},
	{"rq(alpha=0.3)", "periodic(period=3)", "cosine(period=3)", "brownian"},
	{"linear(center=5)", "polynomial(degree=3, offset=30)", "arcsine(bias=200, weight=10)", "basis(sigmoid(4, 2, 8, 0.1))"},
	{"linear(5) + periodic(period=2)", "linear*periodic(period=2)", "rbf(4)*periodic(period=1.5)", "rbf(3) + 0.02*matern12(0.2)"},
}

func main() {
	sheet := chart.Sheet{Title: "Functions drawn from each prior", Cell: vg.Point{X: 215, Y: 145}}
	for _, texts := range expressions {
		var row []*chart.Panel
		for _, text := range texts {
			panel, err := samples(text)
			if err != nil {
				log.Fatal(err)
			}
			row = append(row, panel)
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	if err := sheet.Write(os.Stdout, "png"); err != nil {
		log.Fatal(err)
	}
}

func samples(text string) (*chart.Panel, error) {
	ctx, x := context.Background(), floats.Span(make([]float64, 300), 0, 10)
	k, err := kernels.Parse(text)
	if err != nil {
		return nil, err
	}
	prior, err := gp.Model{Kernel: k}.Condition(ctx, gp.Data{})
	if err != nil {
		return nil, err
	}
	colors := []color.Color{chart.Grey, chart.Vermilion, chart.Blue}
	draws, err := prior.Sample(ctx, gp.Points(x...), len(colors), 3)
	if err != nil {
		return nil, err
	}
	panel := chart.NewPanel(text, "", "")
	for i, c := range colors {
		panel.Line("", x, mat.Col(nil, i, draws), chart.Solid(c, chart.Thin))
	}
	return panel, nil
}
