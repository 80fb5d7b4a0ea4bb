package linalg

const (
	// A panel of maxDepth×maxWidth numbers fits a 512 kB second-level cache, and
	// four rows of that depth, with a strip, the first-level one.
	maxDepth = 240
	maxWidth = 144

	// With fewer rows than this, packing costs more than it saves.
	fewRows = 4
)

func ceilDiv(n, d int) int { return (n + d - 1) / d }

func roundUp(n, multiple int) int { return ceilDiv(n, multiple) * multiple }

// evenPart returns the size that cuts n into the fewest parts of at most limit,
// as evenly as whole tiles allow.
func evenPart(n, limit int) int {
	n = max(n, 1)
	return ceilDiv(n, ceilDiv(n, limit)*tileCols) * tileCols
}

// blockSize is how many columns of a triangle of order n one step takes. It
// fixes the order of the sums, so it must not depend on the number of cores.
func blockSize(n int) int {
	if n > maxDepth && n < 4*maxDepth {
		return evenPart(n, maxDepth/2) // the diagonal blocks are serial, so keep them small
	}
	return evenPart(n, maxDepth)
}
