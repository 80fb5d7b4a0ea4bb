package diagnosis

import (
	"context"
	"math"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/numeric/digits"
)

// checkInducingPoints warns if they are too few. The bound shows that only while
// the kernel still describes the detail. A fit often gives up on the detail, and
// calls it noise; then the sign is that a plain average of near rows does better.
func (d examination) checkInducingPoints(ctx context.Context) []gp.Warning {
	const remedy = "use more inducing points, or the neighbors solver"
	evidence := d.posterior.Evidence()
	if evidence.Unexplained == 0 {
		return nil
	}
	if ratio := d.errorOverNeighbors(ctx); ratio > 1.15 {
		return []gp.Warning{fault.Warn(TooFewPoints,
			"the inducing points are too few: the model's errors are %.1f times those of a plain average of the nearest rows, "+
				"so detail is lost and the noise is overstated; "+remedy, ratio)}
	}
	missed, noise := evidence.Unexplained*d.signal, d.Stats.TypicalNoise(d.posterior.Model())
	if missed <= 0.1*noise {
		return nil
	}
	return []gp.Warning{fault.Warn(TooFewPoints,
		"the inducing points leave %s%% of the prior variance unexplained, %s times the noise, so detail is lost and the noise "+
			"is overstated; "+remedy, digits.Text(100*evidence.Unexplained, 2), digits.Text(missed/noise, 2))}
}

// errorOverNeighbors returns the model's error at some of its rows, over that of
// an average of their neighbours. It returns 0 where that cannot be measured.
func (d examination) errorOverNeighbors(ctx context.Context) float64 {
	if d.Stats.Observation.Discrete || d.Stats.Observation.Direction {
		return 0
	}
	rows := datastats.Spread(d.Stats.X.Len, 1000)
	if d.Stats.Data.HasCensored() { // an average of limits is no rival
		return 0
	}
	predicted, err := d.posterior.Predict(ctx, d.Stats.X.Pick(rows))
	if err != nil {
		return 0
	}
	y, squares := datastats.Latent(d.posterior.Model(), d.Stats.Data), 0.0
	for i, row := range rows {
		squares += (y[row] - predicted.LinkMean[i]) * (y[row] - predicted.LinkMean[i])
	}
	rival := d.Stats.NeighborError(rows)
	if rival == 0 {
		return 0
	}
	return math.Sqrt(squares/float64(len(rows))) / rival
}
