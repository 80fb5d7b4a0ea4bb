package hyper

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/kernels"
)

// Suggest returns one plausible value for each open parameter, and the given
// values of the others.
func (s *Space) Suggest(open func(i int) bool) []float64 {
	values, periods := s.Given(), 0
	for at, summand := range s.Tree.Summands() {
		// Later summands start shorter, so that like ones can take different
		// jobs. What modulates a cycle starts long.
		level := max(0.2, 0.7-0.25*float64(at))
		if slices.ContainsFunc(s.Params[summand.From:summand.To], func(p Param) bool { return p.Kind == kernels.Period }) {
			level = 0.9
		}
		for i := summand.From; i < summand.To; i++ {
			p := s.Params[i]
			switch {
			case !open(i) || p.Kind == kernels.Variance:
			case p.Kind == kernels.Length:
				values[i] = p.TypicalAt(level)
			case p.Kind == kernels.Period:
				values[i] = s.period(p, periods, 0.5)
				periods++
			default:
				values[i] = p.TypicalAt(0.5)
			}
		}
	}
	s.placeLocations(values, open, nil)
	s.normalize(values, open, s.Stats.Variance, func() float64 { return 0.5 })
	for _, i := range s.FreeNoises() {
		if open(i) {
			values[i] = s.Params[i].Typical.High / 20
		}
	}
	return values
}

// period returns the periodogram's peak of the given rank or, if it has none,
// the value a fraction u through the typical range.
func (s *Space) period(p Param, rank int, u float64) float64 {
	peaks := s.Stats.Peaks(p.Columns[0])
	if rank < len(peaks) {
		return peaks[rank].Period
	}
	return p.TypicalAt(u)
}

// Draw returns random values for the open parameters, from all over their
// typical ranges, and the given values of the others. The kernel's open
// variances are aimed at the given variance.
func (s *Space) Draw(rng *rand.Rand, open func(i int) bool, variance float64) []float64 {
	values := s.Given()
	for _, leaf := range s.Tree.Leaves() {
		// A leaf's lengths share a level: drawn apart, one of many would always be too short.
		level, scatter := rng.Float64(), 1.5*rng.Float64()
		for i := leaf.From; i < leaf.To; i++ {
			p := s.Params[i]
			switch {
			case !open(i) || p.Kind == kernels.Variance:
			case p.Kind == kernels.Length:
				values[i] = p.Move(p.TypicalAt(level), scatter*rng.NormFloat64())
			case p.Kind == kernels.Period:
				values[i] = s.drawPeriod(rng, p)
			default:
				values[i] = p.TypicalAt(rng.Float64())
			}
		}
	}
	s.placeLocations(values, open, rng)
	share := func() float64 { return Positive.Interpolate(Range{1e-3, 1}, math.Sqrt(rng.Float64())) }
	s.normalize(s.Clamp(values), open, variance, share)
	for _, summand := range s.Tree.Summands() {
		indices, _ := amplitudes(summand, open)
		headroom := s.headroom(summand)
		if headroom > 1 && len(indices) > 0 {
			values[indices[0]] *= math.Pow(headroom, rng.Float64())
		}
	}
	for _, i := range s.Free {
		if i >= s.Tree.To && open(i) {
			values[i] = s.Params[i].TypicalAt(rng.Float64())
		}
	}
	return s.Clamp(values)
}

// drawPeriod returns the given period one time in three, and else a peak of the
// periodogram, or a multiple of one: the peak may be a harmonic of the true period.
func (s *Space) drawPeriod(rng *rand.Rand, p Param) float64 {
	if rng.IntN(3) == 0 {
		return p.Value
	}
	multiple := []float64{1, 1, 1, 1, 2, 3}[rng.IntN(6)]
	rank := int(1.5 * rng.ExpFloat64())
	return multiple * s.period(p, rank, rng.Float64())
}

// Perturb returns the given values, each but the periods moved at random.
func (s *Space) Perturb(rng *rand.Rand) []float64 {
	values := s.Given()
	for _, i := range s.Free {
		p, sd := s.Params[i], 1.5
		if p.Signed() { // a step of 1 crosses its whole typical range
			sd = 0.25
		}
		if p.Kind != kernels.Period {
			values[i] = p.Move(values[i], sd*rng.NormFloat64())
		}
	}
	return s.Clamp(values)
}
