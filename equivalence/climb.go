package equivalence

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
)

const maxSteps = 200000

// climber iterates α and β to a fixed point. Its β is relative to the noise that
// the spectrum was made under, so it starts at 1.
type climber struct {
	spectrum
	givenAlpha        float64
	fitAlpha, fitBeta bool
	maxAlpha, maxBeta float64
}

// peak is where one climb ended.
type peak struct {
	alpha, beta, height         float64
	alphaDiverged, betaDiverged bool
	settled                     bool
}

func newClimber(ctx context.Context, p *Posterior, fixAlpha bool) (climber, error) {
	noise, shared := sharedNoise(p.noise)
	c := climber{givenAlpha: p.prior.alpha, fitBeta: shared && !noise.Fixed}
	switch {
	case p.prior.cov != nil:
		return c, fmt.Errorf("%w: Reestimate needs a prior with Alpha; to scale a Cov, use optimize.Fit on the Model", fault.ErrUnsupported)
	case c.fitBeta && (p.knownNoise || noise.Min > 0 || noise.Max > 0):
		return c, fmt.Errorf("%w: Reestimate cannot fit beta within bounds or beside known noise; "+
			"use gp.FixedNoise, or optimize.Fit on the Model", fault.ErrUnsupported)
	case p.rows <= len(p.prior.flat) && (c.fitBeta || !fixAlpha):
		return c, fmt.Errorf("%w: too few rows to estimate alpha or beta (rows: %d, flat weights: %d); add rows, or give both values",
			fault.ErrData, p.rows, len(p.prior.flat))
	}
	var err error
	c.spectrum, err = newSpectrum(ctx, p)
	if err != nil {
		return c, err
	}
	c.maxBeta = c.betaBound()
	// With no gain, α does not touch the evidence. At its bound, the signal's
	// variance is a negligible part of the noise's.
	c.fitAlpha = !fixAlpha && len(c.gain) > 0
	if c.fitAlpha {
		c.maxAlpha = 1e10 * c.gain[0]
		if c.fitBeta {
			c.maxAlpha /= c.meanSquare()
		}
	}
	return c, nil
}

// peaks climbs from the given values, and from ridges λ = α/β spread over the
// spectrum. It returns the distinct results, best first.
func (c climber) peaks(ctx context.Context, starts int) ([]peak, error) {
	found := []peak{c.climb(c.givenAlpha, 1)}
	for i := 1; i < starts && len(c.gain) > 0; i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		high, low := 100*c.gain[0], max(c.gain[len(c.gain)-1], 1e-30*c.gain[0])/100
		p := c.climb(c.start(high * math.Pow(low/high, float64(i-1)/float64(max(starts-2, 1)))))
		// Climbs that end equally high are one peak, or one ridge, and the earliest stands for it.
		if !slices.ContainsFunc(found, func(other peak) bool { return math.Abs(other.height-p.height) < 1e-7*c.freedom }) {
			found = append(found, p)
		}
	}
	slices.SortStableFunc(found, func(a, b peak) int { return cmp.Compare(b.height, a.height) })
	return found, nil
}

func (c climber) start(ridge float64) (alpha, beta float64) {
	switch {
	case c.fitAlpha && c.fitBeta:
		beta = min(c.bestBeta(ridge), c.maxBeta)
		return ridge * beta, beta
	case c.fitAlpha:
		return ridge, 1
	case c.fitBeta:
		return c.givenAlpha, c.givenAlpha / ridge
	}
	return c.givenAlpha, 1
}

func (c climber) climb(alpha, beta float64) peak {
	p := peak{alpha: alpha, beta: beta}
	for step := 0; step < maxSteps && !p.settled; step++ {
		last := p
		alpha, beta = c.step(p.alpha, p.beta)
		if c.fitAlpha {
			p.alpha, p.alphaDiverged = bound(alpha, c.maxAlpha)
		}
		if c.fitBeta {
			p.beta, p.betaDiverged = bound(beta, c.maxBeta)
		}
		p.settled = near(p.alpha, last.alpha, 1e-13) && near(p.beta, last.beta, 1e-13)
	}
	p.height = c.logEvidence(p.alpha, p.beta)
	return p
}

// bound also catches the NaN of 0/0, which only a vanishing signal or residual gives.
func bound(v, limit float64) (float64, bool) {
	if v < limit {
		return v, false
	}
	return limit, true
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*math.Abs(b) }
