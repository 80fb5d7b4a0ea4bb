package forecast

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/target"
)

// domain is what the values of a series can be.
type domain struct {
	likelihood gp.Likelihood
	bounds     gp.Bounds
	// mayCross says that bounds from 0 are only a guess, which the pilot's scale confirms or not.
	mayCross             bool
	isAngle, isLogarithm bool
	// isSparse says that most values are 0. Every other one would then pass for an outlier.
	isSparse bool
}

var fromZero = gp.Bounds{Low: 0, High: math.Inf(1)}

// newDomain settles what the settings leave open. Of all the values, those in open are fitted.
func newDomain(all, open Series, own Settings) (domain, error) {
	d := domain{likelihood: own.Likelihood, isAngle: own.Angle, isLogarithm: own.isLogarithm}
	low, high := floats.Min(all.Values), floats.Max(all.Values)
	if size := max(high, -low); size > 1e50 || size < 1e-50 && size > 0 { // a float64 could not hold the products of their variances
		return d, fmt.Errorf("%w: the largest value has the size %.3g, outside the range from 1e-50 to 1e50; change the units", gp.ErrData, size)
	}
	notCount := slices.IndexFunc(all.Values, isNoCount)
	if d.isCounts() && notCount >= 0 {
		return d, fault.Errorf(gp.ErrData, "the value at %s is %v, which is no count; correct it, or leave out %v",
			all.format(all.Times[notCount]), all.Values[notCount], fault.Use("Likelihood", ""))
	}
	switch {
	case own.Bounds != nil:
		d.bounds = *own.Bounds
		if i := slices.IndexFunc(all.Values, func(v float64) bool { return v < d.bounds.Low || v > d.bounds.High }); i >= 0 && d.bounds != (gp.Bounds{}) {
			return d, fault.Errorf(gp.ErrData, "the value at %s is %v, outside the bounds; correct it, or change %v", all.format(all.Times[i]), all.Values[i], fault.Use("Bounds", ""))
		}
	case d.isAngle || d.likelihood == nil && goesRound(all.Values):
		d.isAngle = true
	case all.Percent && low >= 0 && high <= 100:
		d.bounds = gp.Bounds{Low: 0, High: 100}
	case low >= 0:
		d.bounds, d.mayCross = fromZero, low > 0 && notCount >= 0 && !own.lessons().areAmounts()
	}
	zeros := float64(countZeros(open.Values)) / float64(len(open.Values))
	d.isSparse = low >= 0 && zeros >= 0.5
	switch {
	case d.likelihood != nil || own.KeepLikelihood || d.bounds != fromZero:
	case notCount < 0 && areFewEvents(open.Values, low == 0) && chanceOfLine(open.Values) > unlikelyLine:
		d.likelihood = gp.NegativeBinomial(countShape)
	case own.Bounds == nil && (high == 1 || high == 100) && isCeiling(open.Values, high):
		d.bounds, d.mayCross = gp.Bounds{Low: 0, High: high}, false
	case zeros >= lumpyZeros && len(open.Values)-countZeros(open.Values) >= fewestLumps:
		d.likelihood = gp.Tobit()
	}
	return d, nil
}

// lumpyZeros is the share of zeros from which amounts are fitted as censored there. With
// fewer, Gaussian noise predicts as well in a fifth of the time.
const lumpyZeros = 0.2

// fewestLumps are needed to tell how large the values are that are not 0.
const fewestLumps = 6

// isCeiling reports whether so many values lie at the highest that it seems to be a limit.
func isCeiling(values []float64, high float64) bool {
	const fewest, leastShare = 3, 0.1
	count := floats.Count(func(v float64) bool { return v == high }, values)
	return count >= fewest && float64(count) >= leastShare*float64(len(values))
}

func isNoCount(v float64) bool { return v < 0 || v != math.Floor(v) }

// areFewEvents reports whether whole numbers are small, or have been lately, and vary as counts of chance events do.
// Where they are too few to tell, it is enough that they are modest and have been 0, if only before their launch.
func areFewEvents(values []float64, haveBeenZero bool) bool {
	const small, enoughToTell = 5, 16
	const largestLump = 20 // larger ones are amounts, if there are enough to show it
	sales := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v == 0 })
	isModest := len(sales) == 0 || median(sales) <= largestLump
	if len(values) < enoughToTell && haveBeenZero && isModest {
		return true
	}
	lately := values[max(0, len(values)-max(8, len(values)/6)):]
	if isDying(values) && slices.Max(lately) <= largestLump && median(lately) < small {
		return true
	}
	changes := floats.Distance(lately[1:], lately[:len(lately)-1], 2)
	isErratic := changes*changes >= 0.5*floats.Sum(lately[1:]) // a quarter of what Poisson counts have
	isErratic = isErratic || len(values) < enoughToTell && slices.Max(values) < 2*small && varies(values)
	return isErratic && median(lately) < small && (isModest || len(sales) < fewestLumps)
}

// goesRound reports whether the values are degrees that often pass from 360 to 0.
func goesRound(values []float64) bool {
	const near, fewestPasses = 60, 3
	if floats.Min(values) < 0 || floats.Max(values) > 360 {
		return false
	}
	var passes, leaps int
	for i := 1; i < len(values); i++ {
		switch change := math.Abs(values[i] - values[i-1]); {
		case change > 360-near:
			passes++
		case change > 2*near:
			leaps++
		}
	}
	return passes >= fewestPasses && passes > 2*leaps
}

func (d domain) isCounts() bool { return gp.Model{Likelihood: d.likelihood}.Traits().Counts }

func (d domain) isCensored() bool { return d.likelihood == gp.Tobit() }

// scales returns those on which the values can be modelled with Gaussian noise. After
// the first, they are ones on which swings shrink toward a bound.
func (d domain) scales(values []float64) []gp.Transform {
	high := floats.Max(values)
	switch {
	case d.isAngle:
		radians := floats.ScaleTo(make([]float64, len(values)), math.Pi/180, values)
		return []gp.Transform{gp.Angle(math.Round(stat.CircularMean(radians, nil) * 180 / math.Pi))}
	case d.isLogarithm, d.isSparse && d.likelihood == nil:
		return []gp.Transform{gp.NoTransform}
	case d.isCounts():
		return []gp.Transform{gp.BoxCox(0.5, -3.0/8)} // Anscombe's
	case d.isCensored():
		return []gp.Transform{gp.BoxCox(0.5, -high/1000)}
	}
	sorted, bounds := target.Of(values), cmp.Or(d.bounds, target.Open)
	if d.mayCross { // it may also be a share that nobody has named as one
		bounds = sorted.Possible(bounds)
	}
	scales := append([]gp.Transform{gp.NoTransform}, sorted.Scales(bounds)...)
	if len(scales) > 2 { // the root lies between the other two, as their average does
		scales = slices.Delete(scales, 1, 2)
	}
	return scales
}

// root returns the scale between the plain one and the logarithm, if the values range so widely that those two differ much.
// An average of the two then has the long lower tail of one and the long upper tail of the other, and covers too much.
func (d domain) root(values []float64) (_ gp.Transform, isWanted bool) {
	const wide = 2.5  // the ratio of the ninth decile to the first; each further scale costs a fit
	const fewest = 24 // rows can tell three scales apart
	sorted := target.Of(values)
	scales := sorted.Scales(fromZero)
	if d.bounds != fromZero || len(scales) < 2 || !slices.Contains(d.scales(values), scales[1]) {
		return gp.NoTransform, false
	}
	return scales[0], len(values) >= fewest && sorted.Quantile(0.9) > wide*sorted.Quantile(0.1)
}

// confirmed returns the domain in the light of the pilot's scales. Values that are Gaussian as they
// are, right down to 0, may well cross it, as temperatures do. Those that level off under 100 or 1 are shares.
func (p *pilot) confirmed() domain {
	d := p.domain
	low, high := p.best().model.Transform.Range()
	switch {
	case !d.mayCross:
	case isFinite(high-low) && p.lead() > clearGain:
		d.bounds = gp.Bounds{Low: low, High: high}
	case p.best().isLinear() && p.lead() > clearGain:
		d.bounds = gp.Bounds{}
	}
	return d
}
