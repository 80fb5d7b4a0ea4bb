package datastats

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/stat"
)

// latticeStep returns the step of the coarsest lattice that the inputs nearly
// lie on, given the gaps between neighbours and their median. Cycles shorter
// than two steps have a longer alias that fits just as well, and all longer ones
// can be told apart, however far they are below the gaps (Eyer and Bartholdi,
// 1999). Inputs on no lattice get a small fraction of their mean gap.
func latticeStep(gaps []float64, median float64) float64 {
	const (
		testedGaps = 128
		coherent   = 0.97 // calendar months reach 0.985
		phaseStep  = 0.1  // radians, for a typical gap, from one frequency to the next
	)
	mean := stat.Mean(gaps, nil)
	finest := min(40, 8e4/float64(len(gaps))) // steps in a mean gap: few for a long series, whose periodogram is costly
	// At the frequency of a lattice, every gap is a whole number of turns.
	var phases, turns []complex128
	start, step := 0.5/median, phaseStep/(2*math.Pi*max(mean, median))
	for _, i := range Spread(len(gaps), testedGaps) {
		phases = append(phases, cmplx.Rect(1, 2*math.Pi*start*gaps[i]))
		turns = append(turns, cmplx.Rect(1, 2*math.Pi*step*gaps[i]))
	}
	best, highest := finest/mean, math.Inf(-1)
	for frequency := start; frequency < finest/mean; frequency += step {
		var coherence float64
		for i, phase := range phases {
			coherence += real(phase) / float64(len(phases))
			phases[i] *= turns[i]
		}
		if coherence < highest { // past the top of the first high peak
			break
		}
		if coherence > coherent {
			best, highest = frequency, coherence
		}
	}
	return 1 / best
}
