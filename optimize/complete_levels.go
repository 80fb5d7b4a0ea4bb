package optimize

import (
	"math"

	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/expr"
	"example.com/covary/kernels"
)

// fillCategory completes a call of category on the given column. The levels start
// with a correlation of about ½, and several outputs each at its own size.
func (c completer) fillCategory(call expr.Node, args map[string]expr.Node, column int) error {
	if _, given := args["levels"]; !given {
		args["levels"] = expr.NewNumber(float64(levels.Count(c.stats.X.Column(column))))
	}
	call.Items = []expr.Node{args["levels"].Named("levels")}
	if rank, given := args["rank"]; given {
		call.Items = append(call.Items, rank.Named("rank"))
	}
	k, err := kernels.Parse(call.Named("").String())
	if err != nil {
		return err
	}
	node := kernels.Describe(k)
	count, rank := int(node.Settings["levels"][0]), int(node.Settings["rank"][0])
	var sizes []float64
	if column == levels.OutputColumn(c.stats.Data.Labels) {
		sizes = c.stats.OutputVariances()
	}
	var loadings, variances []float64
	for level := range count {
		size := 1.0
		if level < len(sizes) {
			size = sizes[level] / c.stats.Variance
		}
		for r, p := range node.Params[level*rank:][:rank] {
			loadings = append(loadings, p.Value*math.Sqrt(size/2)/float64(1+r))
		}
		variances = append(variances, size/2)
	}
	for name, values := range map[string][]float64{"loadings": loadings, "variances": variances} {
		if _, given := args[name]; !given {
			args[name] = expr.NewNumbers(values...)
		}
	}
	return nil
}
