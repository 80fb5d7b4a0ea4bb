package equivalence

import (
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/points"
	"example.com/covary/kernels"
)

// noiseAlone is the model without signal, through which a gp.Noise is read.
func noiseAlone(noise gp.Noise) gp.Model { return gp.Model{Kernel: kernels.Constant(0), Noise: noise} }

// sharedNoise returns the variance of noise that is the same everywhere.
func sharedNoise(noise gp.Noise) (variance kernels.Param, shared bool) {
	if params := noiseAlone(noise).Params(); len(params) > 1 {
		return params[1], true
	}
	return kernels.Param{}, false
}

// noiseVariances returns the variance of the noise at each point.
func noiseVariances(ctx context.Context, noise gp.Noise, x points.Set) ([]float64, error) {
	silence, err := noiseAlone(noise).Condition(ctx, gp.Data{})
	if err != nil {
		return nil, err
	}
	if variance, shared := sharedNoise(noise); shared || noise == nil {
		return slices.Repeat([]float64{variance.Value}, x.Len), nil
	}
	prediction, err := silence.Predict(ctx, x.Matrix())
	if err != nil {
		return nil, err
	}
	return prediction.ObservedVar, nil
}
