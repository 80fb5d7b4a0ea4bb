package choice

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/target"
	"example.com/covary/internal/numeric/points"
)

// studentFreedom is where Student's degrees of freedom start: the usual choice for robust regression.
const studentFreedom = 4

func withStudent(m *gp.Model) { m.Likelihood = gp.StudentT(studentFreedom) }

// change is one to the way in which a model observes y.
type change func(*gp.Model)

// withTails returns t under the best of the changes, and that change, if it explains the rows clearly better and
// its mean is as good. Leave-one-out would flatter it, as each row has a say in its own noise; the evidence does not.
func (c *chooser) withTails(ctx context.Context, t *trial, changes []change) (*trial, []change) {
	const steps = 8 // the kernel has little left to learn
	gaussian := t
	if !t.plain && len(changes) > 0 {
		gaussian = first(fitAll(ctx, c.screen(c.stats), steps, t.withLengthsHeld()))
	}
	if gaussian == nil {
		return t, nil
	}
	best, needed, taken := *t, gaussian.logEvidence+c.tailsMargin(gaussian)/2, []change(nil)
	for _, change := range changes {
		other := first(fitAll(ctx, gaussian.sample, steps, gaussian.observing(gaussian.sample.Data, change)))
		if other == nil || other.logEvidence < needed || !other.keepsMeanOf(gaussian) {
			continue
		}
		best.model, needed, taken = other.model, other.logEvidence, append(taken[:0], change)
		c.forget(Likelihood)
		if gain := other.logEvidence - gaussian.logEvidence; other.model.Traits().VaryingNoise {
			c.explain(Noise, "noise that varies with the inputs, which beat even noise by %.0f in log evidence", gain)
		} else {
			c.explain(Likelihood, "heavy tails (student), which beat Gaussian noise by %.0f in log evidence", gain)
		}
	}
	return &best, taken
}

// keepsMeanOf reports whether t's squared error is about as small as that under even Gaussian noise. Varying
// noise biases no mean, and the noisiest rows decide that error by chance, so its evidence may buy it some.
func (t *trial) keepsMeanOf(gaussian *trial) bool {
	const mostLoss = 1.015 // of the root mean square error
	allowed := mostLoss
	if t.model.Traits().VaryingNoise {
		perRow := (t.logEvidence - gaussian.logEvidence) / float64(len(t.sample.Y))
		allowed = max(allowed, math.Exp(densityShare*perRow))
	}
	return t.errors == nil || (average{t}).rmse() <= allowed*(average{gaussian}).rmse()
}

// withLengthsHeld returns the draft with only its variances left to fit.
func (d draft) withLengthsHeld() draft {
	d.beliefs = slices.Clone(d.beliefs)
	for i, b := range d.beliefs {
		if !b.Scaled {
			d.beliefs[i].Spread = 0
		}
	}
	return d
}

// promising returns the changes to t's model for which its residuals call. Each takes a loop over
// Gaussian problems, and so is not tried otherwise.
func (c *chooser) promising(t *trial) (changes []change) {
	mostlyTied, hasSpike := c.values.Ties(c.Request.Bounds)
	if c.wild != nil || t.model.Likelihood != nil || mostlyTied {
		return nil
	}
	z := t.residuals()
	if c.OpenLikelihood && !isSkewed(z) && gainFromTails(z) > c.tailsMargin(t) {
		changes = append(changes, withStudent)
	}
	if c.OpenNoise && !hasSpike && gainFromVarying(z, t.sample.X, t.heldOut.Mean) > c.tailsMargin(t) {
		changes = append(changes, func(m *gp.Model) { m.Noise = gp.VaryingNoise(m.Noise.At(nil)) })
	}
	return changes
}

// tailsMargin is the gain in log density that pays for the loop. It is larger where that is slow on all the rows.
func (c *chooser) tailsMargin(t *trial) float64 {
	const least, slowRows = 8, 2000
	const ofPlain, ofRich, ofSlow = 0.03, 0.12, 0.25 // for each row
	perRow := ofPlain
	switch {
	case c.stats.X.Len > slowRows && c.stats.X.Dim > 1:
		perRow = ofSlow
	case !t.plain:
		perRow = ofRich
	}
	return max(least, perRow*float64(len(t.sample.Y)))
}

// isSkewed reports whether so many residuals lie far out on one side that they are part of what y is, as the
// large claims of an insurer are. To set them aside would bias the mean. k such rows measure about √k here.
func isSkewed(z []float64) bool {
	const most = 4
	mean, sd := stat.MeanStdDev(z, nil)
	return math.Abs(mean-target.Of(z).Quantile(0.5))*math.Sqrt(float64(len(z))) > most*sd
}

// gainFromTails is how much more log density the best of some Student's distributions gives the residuals than a Gaussian does.
func gainFromTails(z []float64) (gain float64) {
	size := floats.Norm(z, 2) / math.Sqrt(float64(len(z)))
	for _, freedom := range []float64{2.5, studentFreedom, 8} {
		for scale := size; scale > size/30; scale /= 1.3 {
			student, normal, total := distuv.StudentsT{Sigma: scale, Nu: freedom}, distuv.Normal{Sigma: size}, 0.0
			for _, v := range z {
				total += student.LogProb(v) - normal.LogProb(v)
			}
			gain = max(gain, total)
		}
	}
	return gain
}

// gainFromVarying is the same for a variance in each of some bins of one input, or of the prediction. The
// residuals are cut off where they would be outliers, as those are no sign of varying noise.
func gainFromVarying(z []float64, x mat.Matrix, predicted []float64) (gain float64) {
	const bins, outlier = 5, 3
	rows, columns := x.Dims()
	squares := make([]float64, rows)
	for j := range columns + 1 {
		along, order := slices.Clone(predicted), points.UpTo(rows)
		if j < columns {
			mat.Col(along, j, x)
		}
		floats.ArgsortStable(along, order)
		for at, row := range order {
			squares[at] = min(z[row]*z[row], outlier*outlier)
		}
		var total float64
		for bin := range bins {
			own := squares[bin*rows/bins : (bin+1)*rows/bins]
			total += float64(len(own)) * math.Log(stat.Mean(squares, nil)/stat.Mean(own, nil)) / 2
		}
		gain = max(gain, total)
	}
	return gain
}
