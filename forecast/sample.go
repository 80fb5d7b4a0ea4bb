package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

// fewestHorizons are needed to tell how far the level wanders in one. With fewer, it is held too stiff.
const fewestHorizons = 8

// window is the number of latest rows from which parameters are estimated: those of the budget, or a few cycles of every season, and horizons.
func (s structure) window() int {
	const fewestCycles = 3 // six took a tenth longer on hourly series, and forecast no better over three origins
	rows := max(s.latest, fewestHorizons*s.horizon)
	if len(s.seasons) == 0 {
		return rows
	}
	return max(rows, int(fewestCycles*s.seasons[len(s.seasons)-1].Period/s.step))
}

// isLong reports whether the series has more rows than its window.
func (s structure) isLong() bool { return len(s.rows.Times) > s.window() }

// sample returns the rows from which the parameters of m are estimated. That is
// the window if its steps are even, as the solver is then far quicker.
func (s structure) sample(m gp.Model, all gp.Data) (gp.Data, error) {
	const mostEvenRows = 4000
	n := len(all.Y)
	from := max(0, n-s.window())
	times := s.evened(s.rows.Times[from:])
	if times == nil || len(times) > mostEvenRows {
		return s.scattered(m, all)
	}
	latest, err := all.Rows(indices(from, n))
	if err != nil {
		return latest, err
	}
	x := mat.DenseCopyOf(latest.X)
	x.SetCol(0, times)
	latest.X = x
	return latest, nil
}

// evened returns the times moved to even steps, as months need, or nil if that would move them far.
func (c calendar) evened(times []float64) []float64 {
	const farthest, leastFilled = 0.12, 0.5 // of a step, and of the steps
	places := make([]float64, len(times))
	for i := 1; i < len(times); i++ {
		places[i] = places[i-1] + max(1, math.Round((times[i]-times[i-1])/c.step))
	}
	last := len(times) - 1
	step := (times[last] - times[0]) / places[last]
	if perYear := math.Round(c.year / step); perYear > 0 && math.Abs(c.year/perYear-step)*places[last] < farthest*step {
		step = c.year / perYear
	}
	if float64(last) < leastFilled*places[last] {
		return nil
	}
	for i, t := range times {
		if places[i] = times[0] + places[i]*step; math.Abs(places[i]-t) > 2*farthest*step {
			return nil
		}
	}
	return places
}

// scattered returns all rows, if the budget allows. Otherwise half are the latest, and
// half are short runs from the whole history, which tell of the trend and the long seasons.
func (s structure) scattered(m gp.Model, all gp.Data) (gp.Data, error) {
	const fewest, run, goldenRatio = 600, 12, 0.6180339887498949
	n := len(all.Y)
	if n <= fewest {
		return all, nil
	}
	cost, err := m.Cost(all)
	if err != nil || cost <= s.gradient {
		return all, err
	}
	half := max(fewest, n/100, int(float64(n)*s.gradient/cost)) / 2
	chosen := indices(n-half, n)
	for k := range half / run {
		_, place := math.Modf(float64(k) * goldenRatio) // evenly spread, and in step with no season
		from := int(place * float64(n-half))
		chosen = append(chosen, indices(from, from+run)...)
	}
	slices.Sort(chosen)
	return all.Rows(slices.Compact(chosen))
}
