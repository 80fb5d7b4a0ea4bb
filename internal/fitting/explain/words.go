package explain

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/kernels"
)

// shares splits what the parts explain together. Their own variances can add up to far more, where they cancel.
func (s describer) shares(parts []gp.Component, rows []int) []float64 {
	shares, whole := make([]float64, len(parts)), make([]float64, len(rows))
	for i, part := range parts {
		shares[i] = s.share(part.Mean, rows)
		floats.Add(whole, part.Mean)
	}
	if sum := floats.Sum(shares); sum > 0 {
		floats.Scale(min(1, s.share(whole, rows))/sum, shares)
	}
	return shares
}

// share returns the variance of a part's mean at some rows, as a fraction of the residuals'.
func (s describer) share(mean []float64, rows []int) float64 {
	variances := s.OutputVariances()
	if variances == nil {
		return stat.PopVariance(mean, nil) / max(stat.PopVariance(s.Residual, nil), 1e-30*s.Variance)
	}
	codes, byOutput := s.X.Column(levels.OutputColumn(s.Data.Labels)), make([][]float64, len(variances))
	for at, row := range rows {
		if k := int(codes[row]); k >= 0 && k < len(byOutput) {
			byOutput[k] = append(byOutput[k], mean[at])
		}
	}
	var shares []float64
	for k, own := range byOutput {
		if len(own) > 0 {
			shares = append(shares, stat.PopVariance(own, nil)/variances[k])
		}
	}
	return stat.Mean(shares, nil)
}

// levelsOf names the categories that a leaf sees, leaving out any whose levels it hardly tells apart.
func (s describer) levelsOf(leaf *tree.Node) string {
	columns := leaf.Columns
	if leaf.Count(kernels.Length) == len(columns) {
		lengths := make([]float64, len(columns))
		for d := range lengths {
			lengths[d] = leaf.Own[d].Value
		}
		columns = nil
		for d, length := range lengths {
			if length <= 1e4*slices.Min(lengths) {
				columns = append(columns, leaf.Columns[d])
			}
		}
	}
	return strings.Replace(s.named(columns), " in ", " of ", 1)
}

// change says where a change point is, and over what distance unless it is sudden.
func (s describer) change(leaf *tree.Node) string {
	location, _ := paramOfKind(leaf, kernels.Location)
	width, _ := paramOfKind(leaf, kernels.Length)
	column := leaf.Columns[0]
	spacing := s.Columns[column].Spacing
	text := strconv.FormatFloat(location, 'f', max(0, 1-int(math.Floor(math.Log10(spacing)))), 64)
	if inputs := s.Data.Labels.Inputs; len(inputs) > 0 && inputs[column].Kind == gp.DateColumn {
		text = dateOf(location, spacing)
	}
	text += s.along(leaf.Columns)
	if rise := 2 * math.Log(9) * width; rise > spacing { // from a tenth to nine tenths
		text += ", spread over " + s.distance(rise, 2, leaf.Columns)
	}
	return text
}

// dateOf writes the first day, or for closer rows the minute, that is not before a location in days.
func dateOf(days, spacing float64) string {
	if spacing >= 1 {
		return time.Unix(86400*int64(math.Ceil(days)), 0).UTC().Format(time.DateOnly)
	}
	return time.Unix(60*int64(math.Ceil(days*1440)), 0).UTC().Format("2006-01-02 15:04")
}

// shiftSize says by how much a summand moves the level, if that is all that it does.
func (s describer) shiftSize(summand *tree.Node, mean []float64, rows []int) string {
	leaves := slices.DeleteFunc(summand.Leaves(), func(leaf *tree.Node) bool { return leaf.Constant })
	if len(leaves) != 1 || leaves[0].Count(kernels.Location) == 0 || leaves[0].Custom {
		return ""
	}
	x := s.X.Pick(rows).Column(leaves[0].Columns[0])
	size := mean[floats.MaxIdx(x)] - mean[floats.MinIdx(x)]
	by := ", by "
	if size >= 0 {
		by += "+"
	}
	if !s.Observation.Linear {
		return by + digits.Text(size, 3) + " on the model's scale"
	}
	return by + digits.Text(size, 4)
}

// cycle says how often something repeats. An alias is told as what lies behind it.
func (s describer) cycle(period float64, columns []int) string {
	if len(columns) == 1 && s.IsAliasOfWeek(columns[0], period) {
		return "follows how the days of the week fall among the dates" + s.along(columns)
	}
	if len(columns) == 1 {
		period = s.SeasonBehind(columns[0], period)
	}
	return "repeats every " + s.distance(period, 4, columns)
}
