package main

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

func (f *fitted) parameterTable() [][]string {
	rows := [][]string{{"parameter", "value"}}
	if f.integral != nil {
		rows[0] = []string{"parameter", "median", "95% interval"}
	}
	params := f.typicalParams()
	measures := f.units(params)
	for i, p := range params {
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

// typicalParams returns the best values, or the medians if they were integrated
// out: the best can lie on a narrow peak, outside its own interval.
func (f *fitted) typicalParams() []optimize.Estimate {
	params := slices.Clone(f.params)
	for i, p := range params {
		if in := f.interval(p.Name); in != nil {
			params[i].Value, params[i].AtBound = in.Median, false
		}
	}
	return params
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

// sdIn gives a variance of the named target as a standard deviation.
func (f *fitted) sdIn(target string, variance float64) string {
	return fmt.Sprintf("sd %s in %s", short(math.Sqrt(variance)), f.best.Model().LatentName(target))
}

// units says what each parameter is measured in.
func (f *fitted) units(params []optimize.Estimate) []string {
	root := tree.New(f.best.Model().Kernel, len(f.inputs))
	all := f.kernelUnits(root, params, f.outputs() == nil)
	noises := slices.DeleteFunc(slices.Clone(params[root.To:]), func(p optimize.Estimate) bool { return p.Kind != kernels.Variance })
	targets := slices.Repeat([]string{f.target.name}, len(noises))
	if len(noises) == len(f.outputs()) {
		targets = f.outputs()
	}
	for _, p := range params[root.To:] {
		unit := ""
		if p.Kind == kernels.Variance {
			unit, targets = f.sdIn(targets[0], p.Value), targets[1:]
		}
		all = append(all, unit)
	}
	return all
}

// kernelUnits returns the units of the parameters under n. ofTarget says that a variance there is one of the target.
func (f *fitted) kernelUnits(n *tree.Node, params []optimize.Estimate, ofTarget bool) (all []string) {
	if n.Operator == traits.Product && slices.ContainsFunc(n.Leaves(), hasOwnScale) { // the variance is then that of a slope or a weight
		ofTarget = false
	}
	for _, part := range n.Parts {
		all = append(all, f.kernelUnits(part, params, ofTarget)...)
	}
	for i, p := range params[n.From:][:len(n.Own)] {
		columns := n.ColumnsOf(i)
		input := f.inputs[columns[0]]
		unit := ""
		switch along := p.Kind == kernels.Length || p.Kind == kernels.Period; {
		case p.Kind == kernels.Variance && ofTarget:
			unit = f.sdIn(f.target.name, p.Value)
		case p.Kind == kernels.Location && input.isDate:
			unit = dates.Format(math.Round(p.Value*1440) / 1440)
		case n.Count(kernels.Loading) > 0:
			unit = "for " + safetext.Shorten(input.level(levelOf(n, i)), 30)
		case along && n.Globe:
			unit = "along the globe, in km"
		case along && len(columns) > 1:
			unit = "along every input"
		case along || p.Kind == kernels.Location:
			unit = input.unit()
		}
		all = append(all, unit)
	}
	return all
}

// hasOwnScale reports whether a leaf's k(x, x) can be far from 1.
func hasOwnScale(leaf *tree.Node) bool {
	nearOne := leaf.Stationary || leaf.Codes || leaf.Count(kernels.Location) > 0
	return leaf.Count(kernels.Loading) > 0 || !nearOne
}

// levelOf returns the code of the level to which a category's parameter i belongs.
func levelOf(n *tree.Node, i int) float64 {
	loadings := n.Count(kernels.Loading)
	if i >= loadings {
		return float64(i - loadings)
	}
	rank := loadings / (len(n.Own) - loadings)
	return float64(i / rank)
}

func (c column) unit() string {
	if c.isDate {
		return "days along " + c.name
	}
	if c.isCategory {
		return "between the levels of " + c.name
	}
	return "along " + c.name
}
