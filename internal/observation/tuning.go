package observation

// The tuned constants of this package.
const (
	// How nearly a loop must stand still. The evidence is stationary there, so its error is of
	// the order of the square. A result keeps predictions to seven digits; a search needs fewer.
	resultTolerance = 5e-8
	searchTolerance = 2e-5

	// weakestSite is the least precision of a site, beside its cavity's. The cavity's variance
	// is found by subtracting the site's, so this leaves it about half of its digits.
	weakestSite = 1e-7

	// The floor of varying noise is the lower of these shares: of the targets' variance, and of its own typical one.
	// With a tenth of the first, rounding stalled the loop; the second spares data that are more precise than that.
	leastOfVariance, leastOfTypical = 1e-7, 1e-4

	// largestLinkVariance is the most prior variance that a fit to counts or labels tries.
	// Beyond it the evidence is flat and the loop is slow.
	largestLinkVariance = 1e4
	// runawayVariance is a posterior variance of f that only a trend with no posterior reaches.
	runawayVariance = 10 * largestLinkVariance

	// A warm gradient under a loop costs about this many Gaussian ones, and so many
	// core-seconds a row in each, as timed inside fits of 300 to 2,000 rows.
	warmRounds, secondsPerRow = 3, 3e-7

	// From lookAheadRows on, a dense solve costs far more than matching the sites twice,
	// which saves a fifth of the rounds.
	lookAheadRows = 300

	// noisePointsPerInput inducing points carry varying noise, for each of up to three inputs.
	// The noise is smooth, and a round's time grows with their square.
	noisePointsPerInput = 32
)
