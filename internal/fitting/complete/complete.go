// Package complete writes out what a kernel expression and a model leave open, from the data.
package complete

import (
	"context"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/kernels"
)

// Model is optimize.CompleteWith, which documents it.
func Model(expr string, base gp.Model, d gp.Data) (gp.Model, error) {
	if err := d.Check(); err != nil {
		return gp.Model{}, err
	}
	expr, err := inputs.Arrange(expr, levels.Columns(d))
	if err != nil {
		return gp.Model{}, err
	}
	written, err := kernels.Parse(expr)
	if err != nil {
		return gp.Model{}, err
	}
	base = WithLikelihood(base, d)
	base.Trend = levels.Trend(base.Trend, d)
	stats, err := datastats.New(context.Background(), base, d)
	if err != nil {
		return gp.Model{}, err
	}
	if err := kernels.Check(written, stats.X); err != nil {
		return gp.Model{}, err
	}
	// Build the model twice, with each omitted value set to 1 and then to 2. The
	// parameters that differ are the omitted ones, and get start values from the data.
	var models [2]gp.Model
	for i := range models {
		c := completer{stats: stats, placeholder: float64(i + 1)}
		models[i], err = c.model(expr, withNoise(base, c.placeholder, d))
		if err != nil {
			return gp.Model{}, err
		}
	}
	space, err := hyper.New(models[0], stats, nil)
	if err != nil {
		return gp.Model{}, err
	}
	other := models[1].Params()
	leftOut := func(i int) bool { return space.Params[i].Value != other[i].Value }
	return models[0].WithParams(space.Suggest(leftOut))
}
