package optimize

import (
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// warnOfUnlikeEvidences names each candidate whose evidence comes from nearest
// neighbours while another's does not, or not in the same way. Under the same
// settings the errors largely cancel.
func (c *Comparison) warnOfUnlikeEvidences() {
	settingsOf := func(r Ranked) gp.Solver {
		p := r.Integral.Fit.Posterior
		if count := p.Solver().Traits().Neighbors; count == 0 || count >= p.Len()-1 { // exact if every earlier row is a neighbour
			return nil
		}
		return p.Solver()
	}
	for _, r := range c.Ranking {
		own := settingsOf(r)
		for _, other := range c.Ranking {
			if own != nil && settingsOf(other) != own {
				c.Warnings = append(c.Warnings, fault.Warn(Approximated,
					"the evidence of %s is a nearest-neighbor approximation, which may err either way, and that of %s is computed otherwise, "+
						"so their order is in doubt; give both the same solver", r.Name, other.Name))
				break
			}
		}
	}
}
