// Package levels suits the parts of a model to data with categories or several
// outputs, going by the data's labels.
package levels

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels/basis"
)

// Columns returns the inputs of d, or nil if it has no labels.
func Columns(d gp.Data) (columns []inputs.Column) {
	for j, label := range d.Labels.Inputs {
		c := inputs.Column{Name: label.Name, Output: label.Kind == gp.OutputColumn}
		c.Category = c.Output || label.Kind == gp.CategoryColumn
		c.Longitude, c.Latitude = label.Kind == gp.LongitudeColumn, label.Kind == gp.LatitudeColumn
		c.Angle = label.Kind == gp.AngleColumn
		if j < len(d.Labels.Levels) {
			c.Levels = len(d.Labels.Levels[j])
		}
		if c.Category && c.Levels == 0 && len(d.Y) > 0 {
			c.Levels = Count(mat.Col(nil, j, d.X))
		}
		columns = append(columns, c)
	}
	return columns
}

// Count returns the number of levels that some codes imply.
func Count(codes []float64) int { return int(min(max(slices.Max(codes), 0), 1e9)) + 1 }

// OutputColumn returns the input that tells several outputs apart, or −1.
func OutputColumn(labels gp.Labels) int {
	return slices.IndexFunc(labels.Inputs, func(c gp.Column) bool { return c.Kind == gp.OutputColumn })
}

// Numbers returns the columns that hold no codes, of data with that many.
func Numbers(labels gp.Labels, count int) (numbers []int) {
	for j := range count {
		if len(labels.Inputs) == 0 || (labels.Inputs[j].Kind != gp.CategoryColumn && labels.Inputs[j].Kind != gp.OutputColumn) {
			numbers = append(numbers, j)
		}
	}
	return numbers
}

// Trend returns a constant or linear trend once for each output, and without
// slopes along codes. It returns any other trend as it is.
func Trend(trend gp.Trend, d gp.Data) gp.Trend {
	numbers := Numbers(d.Labels, len(d.Labels.Inputs))
	if trend == nil || len(numbers) == len(d.Labels.Inputs) {
		return trend
	}
	var slopes []int
	switch {
	case sameBasis(trend, gp.LinearTrend()):
		slopes = numbers
	case !sameBasis(trend, gp.ConstantTrend()):
		return trend
	}
	if output := OutputColumn(d.Labels); output >= 0 {
		return basis.OneHot(output, Columns(d)[output].Levels, slopes...)
	}
	if len(slopes) == 0 {
		return gp.ConstantTrend()
	}
	return basis.Linear(slopes...)
}

func sameBasis(a, b basis.Basis) bool {
	first, err := basis.Format(a)
	second, _ := basis.Format(b) // one without a text form is like no other
	return err == nil && first == second
}

// Noise returns fitted noise of that variance: one for each output, if there are several.
func Noise(d gp.Data, variance float64) gp.Noise {
	output := OutputColumn(d.Labels)
	if output < 0 {
		return gp.NoiseVariance(variance)
	}
	return gp.NoiseByLevel(output, slices.Repeat([]float64{variance}, Columns(d)[output].Levels)...)
}

// OneOutput returns the rows of checked data that hold one of several outputs, and those rows as data of that output alone.
func OneOutput(d gp.Data, code int) (rows []int, alone gp.Data) {
	column := OutputColumn(d.Labels)
	rows = slices.DeleteFunc(points.UpTo(len(d.Y)), func(row int) bool { return d.X.At(row, column) != float64(code) })
	alone, _ = d.Rows(rows) // they are its own
	labels := &alone.Labels
	labels.Output = gp.Column{Name: fmt.Sprintf("output %d", code)}
	if len(labels.Levels) > 0 {
		if names := labels.Levels[column]; code < len(names) {
			labels.Output.Name = names[code]
		}
		labels.Levels = slices.Delete(labels.Levels, column, column+1)
	}
	labels.Inputs = slices.Delete(labels.Inputs, column, column+1)
	x := points.New(len(rows), len(labels.Inputs))
	for j, from := range slices.Delete(points.UpTo(x.Dim+1), column, column+1) {
		for i, row := range rows {
			x.Column(j)[i] = d.X.At(row, from)
		}
	}
	alone.X = x
	return rows, alone
}
