package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/covary/internal/inspect"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

func (f *fitted) parameterTable() [][]string {
	rows := [][]string{{"parameter", "value"}}
	if f.integral != nil {
		rows[0] = append(rows[0], "95% interval")
	}
	measures := units(f.best.Model().Kernel, f.inputs, f.varianceUnit())
	for _, p := range f.params[len(measures):] {
		measure := ""
		if p.Kind == kernels.Variance {
			measure = f.varianceUnit()(p.Value)
		}
		measures = append(measures, measure)
	}
	for i, p := range f.params {
		row := []string{p.Name, short(p.Value)}
		if in := f.interval(p.Name); in != nil {
			row = append(row, short(in.Lower)+" to "+short(in.Upper))
		} else if f.integral != nil {
			row = append(row, "")
		}
		rows = append(rows, append(row, measures[i], status(p)))
	}
	return rows
}

func status(p optimize.Estimate) string {
	switch {
	case p.Fixed:
		return "fixed"
	case p.AtBound:
		return "at a bound"
	}
	return ""
}

func (f *fitted) varianceUnit() func(float64) string {
	target := inspect.Observation(f.best.Model()).LatentName(f.target.name)
	return func(variance float64) string { return fmt.Sprintf("sd %s in %s", short(math.Sqrt(variance)), target) }
}

// units says what each parameter of k is measured in, where k sees those inputs.
func units(k kernels.Kernel, inputs []column, variance func(float64) string) (all []string) {
	node := kernels.Describe(k)
	if picks, ok := node.Settings["columns"]; ok {
		var picked []column
		for _, j := range picks {
			picked = append(picked, inputs[int(j)])
		}
		inputs = picked
	}
	if node.Name == "product" && !isStationary(k) { // then the variance is that of a slope or a weight
		variance = func(float64) string { return "" }
	}
	if tree.TraitsOf(k).Globe {
		inputs = []column{{name: "the globe, in km"}}
	}
	for _, part := range node.Parts {
		all = append(all, units(part, inputs, variance)...)
	}
	for i, p := range node.Params {
		unit := ""
		switch along := p.Kind == kernels.Length || p.Kind == kernels.Period; {
		case p.Kind == kernels.Variance:
			unit = variance(p.Value)
		case along && strings.HasSuffix(p.Name, "]"):
			unit = inputs[i].unit()
		case along && len(inputs) == 1:
			unit = inputs[0].unit()
		case along:
			unit = "along every input"
		}
		all = append(all, unit)
	}
	return all
}

func isStationary(k kernels.Kernel) bool {
	node := kernels.Describe(k)
	return !slices.Contains([]string{"linear", "polynomial", "arcsine", "brownian", "basis"}, node.Name) &&
		!slices.ContainsFunc(node.Parts, func(part kernels.Kernel) bool { return !isStationary(part) })
}

func (c column) unit() string {
	if c.isDate {
		return "days along " + c.name
	}
	return "along " + c.name
}
