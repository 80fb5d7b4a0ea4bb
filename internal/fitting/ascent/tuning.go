package ascent

// The tuned constants that several steps of a fit share. One that serves a single function stands in it.

// Tolerances on the gain in log evidence from one step.
const (
	RankingTolerance   = 2e-3 // enough to rank optima
	iterativeTolerance = 1e-5
	fineTolerance      = 1e-9 // per hundred rows, as rounding grows with them
)

// MaxSteps ends an ascent that creeps on for ever.
const MaxSteps = 1000

// negligibleGain is a gain in log evidence that is not worth a costly step.
// A gain of 0.01 is a move of a seventh of a standard error; with many rows, a
// millionth a row is too little for any prediction to show.
func negligibleGain(rows int) float64 { return max(0.01, 1e-6*float64(rows)) }

// A quick fit ends within about 1 of the maximum log evidence.
const quickSteps, quickTolerance = 30, 0.3

// subsampleMargin is how far behind an optimum may be on that many rows, and
// still be the best on more of them.
func subsampleMargin(rows int) float64 { return 5 + 0.01*float64(rows) }

// Costs of one gradient, in the estimated core-seconds of gp.Model.Cost.
const (
	cheapGradient     = 0.06  // not worth any trouble to avoid
	screeningGradient = 0.012 // what a subsample aims at
)

// AffordableGradient is the most estimated core-seconds that a gradient may
// take for a fit to end within minutes. The dense solver reaches it near 5,000 rows.
const AffordableGradient = 4

// gradientsPerRestart is about what one takes.
const gradientsPerRestart = 60
