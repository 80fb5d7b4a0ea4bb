package linalg

import (
	"context"

	"example.com/covary/internal/parallel"
)

var (
	// A panel of maxDepth×maxWidth numbers fits a 512 kB second-level cache, and
	// four rows of that depth, with a strip, the first-level one.
	maxDepth = 240
	maxWidth = 144
)

const (
	// Below this many multiply-adds, waking another core costs more than it saves.
	parallelWork = 1 << 20

	// With fewer rows than this, packing costs more than it saves.
	fewRows = 4
)

func ceilDiv(n, d int) int { return (n + d - 1) / d }

// evenPart returns the size that cuts n into the fewest parts of at most limit,
// as evenly as whole tiles allow.
func evenPart(n, limit int) int {
	return ceilDiv(ceilDiv(max(n, 1), ceilDiv(max(n, 1), limit)), tileCols) * tileCols
}

// blockSize is how many columns of a triangle of order n one step takes. It
// fixes the order of the sums, so it must not depend on the number of cores.
func blockSize(n int) int {
	if n > maxDepth && n < 4*maxDepth {
		return evenPart(n, maxDepth/2) // the diagonal blocks are serial, so keep them small
	}
	return evenPart(n, maxDepth)
}

// stripes cuts [0, n) into runs of whole tiles, at most limit long, and calls do
// on each; in parallel if work, in multiply-adds, repays it. The cut does depend
// on the number of cores, so no result of do may depend on the cut.
func stripes(ctx context.Context, n, limit, work int, do func(ctx context.Context, from, size int) error) error {
	workers := 1
	if work >= parallelWork {
		workers = parallel.Workers(ctx, ceilDiv(n, tileCols))
	}
	if workers == 1 {
		for from, size := 0, evenPart(n, limit); from < n; from += size {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := do(ctx, from, min(size, n-from)); err != nil {
				return err
			}
		}
		return nil
	}
	// Runs shrink towards the end, so that the workers finish together.
	cuts := []int{0}
	for from := 0; from < n; {
		from = min(n, from+min(limit, tileCols*max(2, (n-from)/(2*workers*tileCols))))
		cuts = append(cuts, from)
	}
	return parallel.For(ctx, len(cuts)-1, func(ctx context.Context, i int) error {
		return do(ctx, cuts[i], cuts[i+1]-cuts[i])
	})
}
