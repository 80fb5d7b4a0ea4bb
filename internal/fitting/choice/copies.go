package choice

import (
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/kernels"
)

// itemsRecur reports whether many rows recur exactly, and the same inputs never come with another y.
func itemsRecur(all *datastats.Summary, copies []datastats.Copy) bool {
	const many, fewest = 0.02, 10
	return len(copies) >= max(fewest, int(many*float64(all.X.Len))) && !all.HasReplicates()
}

// allowForCopies takes the rows that recur in a table for one item listed again. They share their noise: a copy adds
// no weight to its original, and the item will have that value once more. Most of the noise becomes a term with next to no length.
func (c *chooser) allowForCopies(copies []datastats.Copy) {
	const shared = 0.95
	if !c.itemsRecur || c.Model.Noise != nil || slices.ContainsFunc(c.Members, func(m Member) bool { return m.Model.Traits().Iterative }) {
		c.Warnings = append(c.Warnings, ascent.CopiesWarning(copies))
		return
	}
	gap := math.Inf(1)
	for _, column := range c.stats.Columns {
		gap = min(gap, column.Gap)
	}
	for i := range c.Members {
		m := &c.Members[i].Model
		noise := m.Noise.At(nil)
		nugget, _ := kernels.Fix(kernels.Scale(shared*noise, kernels.RBF(gap/10))) // no name is given, so none is unknown
		m.Kernel, m.Noise = kernels.Sum(m.Kernel, nugget), gp.NoiseVariance((1-shared)*noise)
	}
	c.Warnings = append(c.Warnings, fault.Warn(diagnosis.CopiedRows, "%d rows are exact copies of others, such as %v of %v. Each is taken for the "+
		"same item listed again, which shares its noise; leave-one-out is kind to them, so remove them if they were pasted twice",
		len(copies), fault.Row(copies[0].Row), fault.Row(copies[0].Original)))
}
