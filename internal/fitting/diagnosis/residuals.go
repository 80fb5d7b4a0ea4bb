package diagnosis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/score"
)

// Residuals is optimize.DiagnoseResiduals, which documents it.
func Residuals(p gp.Predictor, heldOut *gp.Marginals) ([]gp.Warning, error) {
	best, err := heaviest(p)
	if err != nil {
		return nil, err
	}
	if heldOut == nil || len(heldOut.Mean) != p.Len() {
		return nil, fmt.Errorf("%w: the residuals are not of this predictor's rows; give what its LeaveOneOut returned", gp.ErrData)
	}
	if weights := best.RowWeights(); weights != nil {
		return setAside(weights, RowNoun(p.Data().Labels)), nil
	}
	if p.Len() == 0 || heldOut.Probabilities(0) != nil { // a label is never far off
		return nil, nil
	}
	d := p.Data()
	y := d.Y
	r := residuals{y: y, counts: heldOut.Discrete}
	r.squares = score.Each(len(y), func(i int) float64 {
		z := heldOut.Z(i, y[i])
		if side := d.CensoringAt(i); side == gp.Below && z > 0 || side == gp.Above && z < 0 {
			return 1 // the prediction lies beyond the limit, as the row does
		}
		return z * z
	})
	r.hasDispersion = r.counts && len(best.Model().ObservationParams()) > 0
	return slices.Concat(r.checkOutliers(), r.checkKind(heldOut)), nil
}

// heaviest returns p's most probable posterior.
func heaviest(p gp.Predictor) (*gp.Posterior, error) {
	if p == nil || p == (*gp.Posterior)(nil) || p == (*gp.Mixture)(nil) || len(p.Members()) == 0 {
		return nil, fmt.Errorf("%w: the predictor is nil", gp.ErrModel)
	}
	return p.Members()[0].Posterior, nil
}

// residuals are each row's squared z under the other rows.
type residuals struct {
	y, squares    []float64
	counts        bool
	hasDispersion bool // the counts may vary more than Poisson counts
}

func (r residuals) checkOutliers() []gp.Warning {
	n := float64(len(r.y))
	if r.counts && !r.hasDispersion && floats.Sum(r.squares) > 1.5*n+4*math.Sqrt(2*n) {
		return []gp.Warning{fault.Warn(Misfit, "the counts vary %.1f times as much as Poisson counts would, so the intervals are too narrow; %v allows for more",
			floats.Sum(r.squares)/n, fault.Use("Likelihood", "negbin"))}
	}
	remedy := fault.Warn(Outliers, "%v sets such rows aside", fault.Use("Likelihood", "student"))
	switch {
	case r.hasDispersion:
		remedy = fault.Warn(Outliers, "correct or remove it if it is wrong")
	case r.counts:
		remedy = fault.Warn(Outliers, "%v allows for more", fault.Use("Likelihood", "negbin"))
	}
	worst := floats.MaxIdx(r.squares)
	surprise, byChance := math.Sqrt(r.squares[worst]), math.Sqrt(2*math.Log(n))
	if surprise > byChance+2 {
		return []gp.Warning{fault.Warn(Outliers, "%v is %.0f standard deviations from what the other rows predict; "+
			"one such value can distort a fit, so check it (%v scores every row); %v", fault.Row(worst), surprise, fault.Use("Residuals", ""), remedy)}
	}
	// Several outliers hide each other, by raising the noise. They still hold far more
	// than the 28% of the squared error that the worst twentieth of Gaussian rows do.
	few, share := worstShare(r.squares)
	if len(r.y) >= 20 && share > 0.42+1.5/math.Sqrt(n) && !r.counts {
		return []gp.Warning{fault.Warn(Outliers, "%d of the %d rows hold %.0f%% of the squared error, and so dominate the fit; "+
			"the worst is %v; %v", few, len(r.y), 100*share, fault.Row(worst), remedy)}
	}
	return nil
}

// worstShare returns the size of the largest twentieth of the squares, and their share of the sum.
func worstShare(squares []float64) (few int, share float64) {
	const enough = 20_000
	sample := make([]float64, 0, enough)
	for _, i := range datastats.Spread(len(squares), enough) {
		sample = append(sample, squares[i])
	}
	slices.Sort(sample)
	return (len(squares) + 19) / 20, floats.Sum(sample[len(sample)-(len(sample)+19)/20:]) / floats.Sum(sample)
}

// checkKind warns if labels or small counts were taken for measurements.
func (r residuals) checkKind(heldOut *gp.Marginals) []gp.Warning {
	isWhole := !slices.ContainsFunc(r.y, func(y float64) bool { return y < 0 || y != math.Trunc(y) })
	if r.counts || !isWhole || len(r.y) < 10 || slices.Min(r.y) > 0 || slices.Max(r.y) == 0 {
		return nil
	}
	if slices.Max(r.y) == 1 {
		return []gp.Warning{fault.Warn(WrongLikelihood,
			"y is 0 or 1 in every row, and Gaussian noise can predict probabilities beyond both; use %v", fault.Use("Likelihood", "bernoulli"))}
	}
	var negative float64
	for i := range r.y {
		negative += 1 - heldOut.Above(i, -0.5)
	}
	const smallCount = 30 // larger ones are measurements, as far as their noise goes
	if negative > 0.025*float64(len(r.y)) && stat.Mean(r.y, nil) < smallCount {
		return []gp.Warning{fault.Warn(WrongLikelihood,
			"y looks like a count, and Gaussian noise predicts negative ones; use %v, or negbin", fault.Use("Likelihood", "poisson"))}
	}
	return nil
}

// SlightWeight is that under which a row counts as set aside: it lies some five times the noise's scale away.
const SlightWeight = 0.2

// setAside lists the rows to which Student's t gave next to no weight, the lightest first.
func setAside(weights []float64, noun string) []gp.Warning {
	rows := slices.DeleteFunc(points.UpTo(len(weights)), func(i int) bool { return weights[i] >= SlightWeight })
	if len(rows) == 0 {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(weights[a], weights[b]) })
	const mostNamed = 10
	named := strings.Join(slices.Repeat([]string{"%s"}, min(len(rows), mostNamed)), ", ")
	if len(rows) > mostNamed {
		named += fmt.Sprintf(" and %d more", len(rows)-mostNamed)
	}
	return []gp.Warning{WarnOfRows(SetAside, fmt.Sprintf("%d of the %d %ss count for little, as outliers; the farthest first: %s", len(rows), len(weights), noun, named), rows...)}
}

// HeldOutResiduals returns m's leave-one-out errors on its own scale, or nil if they cannot be had.
func HeldOutResiduals(ctx context.Context, m gp.Model, d gp.Data) []float64 {
	p, err := m.Condition(ctx, d)
	if err != nil {
		return nil
	}
	heldOut, err := p.LeaveOneOut(ctx)
	if err != nil {
		return nil
	}
	residuals := datastats.Latent(m, d)
	if heldOut.LinkMean != nil {
		floats.Sub(residuals, heldOut.LinkMean)
	}
	return residuals
}
