package complete

import (
	"math"

	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/expr"
	"example.com/covary/kernels"
)

// fillCategory completes a call of category on the given column. Several outputs
// each start at their own size.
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
	var sizes []float64
	if column == levels.OutputColumn(c.stats.Data.Labels) {
		sizes = c.stats.OutputSizes()
	}
	start := map[bool][]float64{}
	for _, p := range kernels.Params(StartCategory(k, sizes)) {
		start[p.Kind == kernels.Loading] = append(start[p.Kind == kernels.Loading], p.Value)
	}
	for name, values := range map[string][]float64{"loadings": start[true], "variances": start[false]} {
		if _, given := args[name]; !given {
			args[name] = expr.NewNumbers(values...)
		}
	}
	return nil
}

// StartCategory returns a new category with a correlation of about ½ between its
// levels, and about the given variance for each, or else 1.
func StartCategory(k kernels.Kernel, sizes []float64) kernels.Kernel {
	if kernels.Check(k, nil) != nil { // too many levels, which the caller's own check will say
		return k
	}
	node := kernels.Describe(k)
	count, rank := int(node.Settings["levels"][0]), int(node.Settings["rank"][0])
	var loadings, variances []float64
	for level := range count {
		size := 1.0
		if level < len(sizes) {
			size = sizes[level]
		}
		for r, p := range node.Params[level*rank:][:rank] {
			loadings = append(loadings, p.Value*math.Sqrt(size/2)/float64(1+r))
		}
		variances = append(variances, size/2)
	}
	started, _ := kernels.WithParams(k, append(loadings, variances...)) // the count is k's own
	return started
}
