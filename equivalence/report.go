package equivalence

import (
	"fmt"
	"slices"
	"strings"
)

// Report is the outcome of Verify. Printed, it is a table and two sentences.
type Report struct {
	// Passed says that every gap is within its tolerance, and not IllConditioned.
	Passed bool
	// IllConditioned says that rounding may leave fewer than three digits to compare.
	IllConditioned bool
	// Condition estimates from above the condition number κ of K + C, measured
	// against the noise: max(N, M) + β·tr K in the simple case. Each tolerance is a
	// first-order bound on rounding error, a multiple of κ·2⁻⁵².
	Condition float64
	// Failure is why function space gave no answer, or nil. Every measured gap is then NaN.
	Failure error

	// The largest difference between the two sides, relative to the largest magnitude
	// of the quantity. As that may be zero, the mean's is taken to be at least the
	// latent sd, the log evidence's at least N, and the equivalent kernel's at least 1/N.
	Mean, Covariance, LogEvidence, EquivalentKernel Gap
	// Sums is the largest difference of either side's sums from ClosedForm, or
	// from each other if there is none.
	Sums Gap

	// WeightSums holds Σₙ e(x, xₙ) at each point, added up in weight space.
	WeightSums []float64
	// ClosedForm holds 1 − φ(x)ᵀS_N·S₀⁻¹c, where cᵀφ = 1 at all the points and rows.
	// It is nil if no combination c of the basis functions is that constant.
	ClosedForm []float64
	// SumsToOne says that flat weights alone make up c, so that ClosedForm is exactly one.
	SumsToOne bool
}

// Gap is a measured difference, and the most that rounding can explain.
type Gap struct{ Measured, Tolerance float64 }

func (g Gap) within() bool { return g.Measured <= g.Tolerance }

func (r *Report) gaps() []Gap {
	return []Gap{r.Mean, r.Covariance, r.LogEvidence, r.EquivalentKernel, r.Sums}
}

// String returns the table of gaps, the verdict, and the sum-to-one result.
func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%-24s %8s %10s\n", "property", "gap", "tolerance")
	names := []string{"predictive mean", "joint covariance", "log evidence", "equivalent kernel", "equivalent kernel's sum"}
	for i, gap := range r.gaps() {
		status := "ok"
		switch {
		case !(gap.Tolerance <= coarsest):
			status = "too few digits"
		case !gap.within():
			status = "DIFFERS"
		}
		measured := fmt.Sprintf("%.1e", gap.Measured)
		if r.Failure != nil {
			measured = "none"
		}
		fmt.Fprintf(&text, "%-24s %8s %10.1e  %s\n", names[i], measured, gap.Tolerance, status)
	}
	return text.String() + "\n" + r.verdict() + "\n" + r.sumToOne()
}

func (r *Report) verdict() string {
	switch {
	case r.Passed:
		return fmt.Sprintf("Weight space and function space agree (condition number %.1e).", r.Condition)
	case r.IllConditioned:
		return fmt.Sprintf("The problem is too ill-conditioned to compare: at condition number %.1e, rounding leaves too few digits.\n"+
			"Centre and scale x and y, or use a narrower prior or more noise.", r.Condition)
	case r.Failure != nil:
		return fmt.Sprintf("Function space fails where weight space does not: %v.", r.Failure)
	}
	return fmt.Sprintf("Weight space and function space differ by more than rounding explains (condition number %.1e).", r.Condition)
}

func (r *Report) sumToOne() string {
	if len(r.WeightSums) == 0 {
		return ""
	}
	low, high := slices.Min(r.WeightSums), slices.Max(r.WeightSums)
	if r.SumsToOne {
		return fmt.Sprintf("The equivalent kernel sums to one (within %.1e), because the bias has a flat prior.", max(1-low, high-1))
	}
	measured := fmt.Sprintf("The equivalent kernel's sum runs from %.6g to %.6g", low, high)
	if r.ClosedForm == nil {
		return measured + ".\nThe basis holds no constant, so nothing ties the sum to one."
	}
	return fmt.Sprintf("%s; its closed form gives %.6g to %.6g.\nIt would be exactly one if the bias had a flat prior.",
		measured, slices.Min(r.ClosedForm), slices.Max(r.ClosedForm))
}
