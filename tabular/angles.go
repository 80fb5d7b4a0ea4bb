package tabular

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/optimize"
)

// forAngles returns the policy for a target in degrees. If they leave a side of the circle
// free, it is cut there, and all else is as for any number. Otherwise they are a direction.
func forAngles(policy optimize.Spec, d gp.Data) *optimize.Spec {
	const clearance, strays = 45, 0.01 // degrees on each side of the cut, and the share of rows that may lie there
	center := meanAngle(d.Y)
	policy.Model.Transform, policy.KeepScale = gp.Angle(center), true
	nearCut := floats.Count(func(y float64) bool { return math.Abs(math.Remainder(y-center, 360)) > 180-clearance }, d.Y)
	settled := policy.KeepLikelihood || policy.Model.Traits().Iterative || d.HasCensored()
	if !settled && float64(nearCut) > strays*float64(len(d.Y)) {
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
