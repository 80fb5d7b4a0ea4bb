package choice

// The tuned constants. Those with no other reason were chosen on validation rows split from the
// training parts of the tables in docs/tables.md. The mean error there is flat around the priors' constants:
// to halve or double one changed it by 3% at most.

// effort is how much is tried.
type effort struct {
	// screenRows choose the likelihood and the scale, and fitRows the kernel's parameters.
	// Time grows with their cube. At 1,000 a table of any length takes a few seconds to choose for.
	screenRows, fitRows int
	// recipes is how many of the table's kernels are fitted, at most.
	recipes int
	// members is the most models in an average. Each costs one conditioning, and as much again to load.
	members int
}

// efforts are in the order of optimize.Effort: normal, quick, thorough.
var efforts = []effort{{400, 1000, 4, 4}, {300, 500, 1, 1}, {800, 2000, 5, 5}}

const (
	// fewestRows are needed to choose anything, and fewestTableRows to try the richer kernels.
	fewestRows, fewestTableRows = 12, 40
	// manyRows make conditioning most of the time, so that an average gets half as many members,
	// and a season no more harmonics than it needs.
	manyRows = 10_000

	// tolerance is the gain in log posterior that is not worth a step. A tenth of it costs half as much
	// time again, for 0.4% of the error.
	tolerance = 0.1
	mostSteps = 50

	// margin is the gain, in nats, that a less plain model must show. Odds of 20 to 1 keep clean Gaussian
	// data on the plain model.
	margin = 3
	// densityShare is the weight of the log density in the loss, beside that of the squared error. Alone,
	// the density takes a skewed cost for outliers and biases its mean; the squared error is blind to intervals.
	densityShare = 0.12
	// fieldDensityShare is the same for a curve or a map, whose band is as much the answer as its mean.
	fieldDensityShare = 0.5
	// fewDeciding is the effective number of rows at which the squared error keeps half its weight. Where y spans
	// orders of magnitude, two or three rows decide it, by chance. On real tables that number is 40 or more.
	fewDeciding = 10
	// freedomFactor makes up for the parameters that the data settled near their medians, which Peak.Freedom
	// misses. Without it, 95% intervals on a few hundred rows covered about 93%.
	freedomFactor = 1.5
	// diversity, times the root of the rows, is what the entropy of an average's weights is worth. Differences in
	// loss are uncertain by about that, and models that seem equally good are then better averaged than chosen from.
	diversity = 0.6
)

const (
	// rankBlend is the weight of an input's standardised value beside its rank, where a smooth term sees both.
	rankBlend = 0.5
	// leastPower is that of the scale that stands in for the log scale under a rich kernel.
	leastPower = 0.25
	// stretchFreedom is about how many parameters the stretching of one input is worth to each term.
	stretchFreedom = 0.5
)

// The priors. Spreads are standard deviations of a logarithm.
const (
	varianceSpread, noiseSpread, lengthSpread, shapeSpread, decaySpread = 2, 2.5, 1.5, 1.5, 0.7
	// noiseShare is the median of the noise, and laterShare that of each term after the first, beside the variance of y.
	noiseShare, laterShare = 0.05, 0.2
	// The median lengths, in standard deviations of an input, grow with the number of inputs D so that
	// typical rows stay correlated (Hvarfner et al., 2024): as radialLength·√D, stepLength·D and levelLength·D.
	radialLength, stepLength, levelLength = 1.5, 0.7, 3
)
