package ascent

import (
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
)

// fromEvenNoise fits a model whose noise varies. From a random start, that noise can take the
// signal for its own. So the restarts run under even noise, which is also far cheaper, and one
// ascent goes on from their best.
func fromEvenNoise(ctx context.Context, space *hyper.Space, s Settings) (*Result, error) {
	even := space.Model
	even.Noise = gp.NoiseVariance(even.Noise.At(nil))
	best, err := maximizeModel(ctx, even, space, s)
	if err != nil {
		return nil, err
	}
	values := space.Given()
	for i, p := range space.Params {
		if at := slices.IndexFunc(best.Params, func(e Estimate) bool { return e.Name == p.Name }); at >= 0 {
			values[i] = best.Params[at].Value
		}
	}
	start, err := space.Model.WithParams(values)
	if err != nil {
		return nil, err
	}
	s.Starts = 1
	return maximizeModel(ctx, start, space, s)
}

// maximizeModel fits another model to the data of a space, under its priors.
func maximizeModel(ctx context.Context, m gp.Model, on *hyper.Space, s Settings) (*Result, error) {
	stats, err := datastats.New(ctx, m, on.Stats.Data)
	if err != nil {
		return nil, err
	}
	space, err := hyper.New(m, stats, on.Priors)
	if err != nil {
		return nil, err
	}
	return MaximizeDistinct(ctx, space, s)
}
