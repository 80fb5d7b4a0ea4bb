package tabular

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/optimize"
)

// auto is optimize.Auto, for targets that may be angles.
func auto(ctx context.Context, d gp.Data, policy *optimize.Spec) (*optimize.Choice, error) {
	policy, err := withAngles(policy, d)
	if err != nil {
		return nil, err
	}
	return optimize.Auto(ctx, d, policy)
}

// withAngles returns the policy with the scale of each target that is in degrees.
func withAngles(policy *optimize.Spec, d gp.Data) (*optimize.Spec, error) {
	switch s, _ := settingsOf(d.Labels); {
	case policy.KeepScale:
	case d.Labels.Output.Kind == gp.AngleColumn:
		return forAngles(*policy, d), nil
	case s.Angles != nil:
		return forOutputsInDegrees(*policy, d, s.Angles)
	}
	return policy, nil
}

// forOutputsInDegrees gives those of several outputs each its own cut. They share a likelihood, so none can be a direction.
func forOutputsInDegrees(policy optimize.Spec, d gp.Data, codes []int) (*optimize.Spec, error) {
	scales := make([]gp.OutputScale, len(schemaOf(d).outputs()))
	for code := range scales {
		if !slices.Contains(codes, code) {
			continue
		}
		_, own := levels.OneOutput(d, code)
		if name := own.Labels.Output.Name; goesAllRound(own.Y) {
			return nil, fault.Errorf(gp.ErrUnsupported, "%s goes all round the circle, which takes a model of its own: fit it alone, with %v",
				safetext.Quote(name), fault.Use("Y", name))
		}
		scales[code].Transform = gp.Angle(meanAngle(own.Y))
	}
	policy.Model.Scales = gp.ScalesByOutput(levels.OutputColumn(d.Labels), scales...)
	return &policy, nil
}

// goesAllRound reports whether some degrees leave no side of the circle free.
func goesAllRound(degrees []float64) bool {
	const clearance, strays = 45, 0.01 // degrees on each side of the cut, and the share of rows that may lie there
	center := meanAngle(degrees)
	nearCut := floats.Count(func(y float64) bool { return math.Abs(math.Remainder(y-center, 360)) > 180-clearance }, degrees)
	return float64(nearCut) > strays*float64(len(degrees))
}

// forAngles returns the policy for a target in degrees. If they leave a side of the circle
// free, it is cut there, and all else is as for any number. Otherwise they are a direction.
func forAngles(policy optimize.Spec, d gp.Data) *optimize.Spec {
	policy.Model.Transform, policy.KeepScale = gp.Angle(meanAngle(d.Y)), true
	settled := policy.KeepLikelihood || policy.Model.Traits().Iterative || d.HasCensored()
	if !settled && goesAllRound(d.Y) {
		policy.Model.Likelihood = gp.Direction()
	}
	if policy.Model.Traits().Direction { // the scale then says only how angles are written
		policy.Model.Transform = gp.Angle(180)
		if floats.Min(d.Y) < 0 {
			policy.Model.Transform = gp.Angle(0)
		}
	}
	return &policy
}

// meanAngle returns the circular mean of some degrees, from 0 to 360 unless any is negative.
func meanAngle(degrees []float64) float64 {
	radians := floats.ScaleTo(make([]float64, len(degrees)), math.Pi/180, degrees)
	mean := math.Round(stat.CircularMean(radians, nil) * 180 / math.Pi)
	if mean < 0 && floats.Min(degrees) >= 0 {
		return mean + 360
	}
	return mean
}
