// Package periodogram proposes periods for data whose inputs may be unsorted,
// repeated and unevenly spaced. It proposes; the evidence decides.
package periodogram

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// Peak is a period that stands out.
type Peak struct {
	Period float64
	// Clear says that noise would seldom give a peak this far above its surroundings.
	Clear bool

	power, prominence float64
}

// Peaks returns up to count periods between twice the given spacing and half
// the range of x: the clear ones by power, then the others by prominence.
// It takes O(N log N) time.
func Peaks(x, y []float64, spacing float64, count int) []Peak {
	if len(x) < 8 {
		return nil
	}
	origin := floats.Min(x)
	span := floats.Max(x) - origin
	if !(span > 4*spacing) || math.IsInf(span, 0) {
		return nil
	}
	unit := make([]float64, len(x))
	for i, v := range x {
		unit[i] = (v - origin) / span
	}
	const mostCells = 1 << 19
	cycles := min(span/spacing/2, 20*float64(len(x)), mostCells/2)
	// Eight cells or more to the shortest cycle keep aliases faint. A large grid makes do with three.
	cells := min(1<<bits.Len(uint(8*cycles)), 1<<bits.Len(uint(max(3*cycles, 1<<14))), mostCells)
	power := spectrum(unit, detrended(unit, y), cells)
	peaks := findPeaks(power[:min(len(power), int(cycles*oversampling)+2)], span)
	slices.SortStableFunc(peaks, func(a, b Peak) int {
		if a.Clear && b.Clear {
			return cmp.Compare(b.power, a.power)
		}
		return cmp.Compare(b.prominence, a.prominence)
	})
	return peaks[:min(count, len(peaks))]
}

// oversampling is the number of frequencies for each cycle over the range.
const oversampling = 4

// detrended returns y less its least-squares quadratic, scaled to unit length.
func detrended(unit, y []float64) []float64 {
	y = slices.Clone(y)
	var done [][]float64
	for degree := range 3 {
		term := make([]float64, len(unit))
		for i, u := range unit {
			term[i] = []float64{1, 2*u - 1, (2*u - 1) * (2*u - 1)}[degree]
		}
		for _, earlier := range done {
			floats.AddScaled(term, -floats.Dot(term, earlier), earlier)
		}
		if norm := floats.Norm(term, 2); norm > 1e-8 {
			floats.Scale(1/norm, term)
			floats.AddScaled(y, -floats.Dot(y, term), term)
			done = append(done, term)
		}
	}
	floats.Scale(1/max(floats.Norm(y, 2), 1e-300), y)
	return y
}

// spectrum spreads the points over a regular grid and transforms it. The ends
// are tapered, so that slow changes do not leak into high frequencies, unless
// the points cluster there and would be lost.
func spectrum(unit, y []float64, cells int) []float64 {
	const taper = 0.1
	clustered := floats.Count(func(u float64) bool { return min(u, 1-u) < taper }, unit) > len(unit)/3
	grid := make([]float64, oversampling*cells)
	for i, u := range unit {
		weight := 1.0
		if !clustered {
			weight = math.Sin(math.Pi / 2 * min(1, u/taper, (1-u)/taper))
		}
		cell, beyond := math.Modf(u * float64(cells))
		grid[int(cell)] += weight * y[i] * (1 - beyond)
		grid[int(cell)+1] += weight * y[i] * beyond
	}
	coefficients := fourier.NewFFT(len(grid)).Coefficients(nil, grid)
	power := make([]float64, len(coefficients))
	for i, c := range coefficients {
		// Sharing each point between two cells multiplies the transform by sinc².
		angle := math.Pi * max(float64(i), 1) / float64(len(grid))
		sinc := math.Sin(angle) / angle
		power[i] = real(c*cmplx.Conj(c)) / (sinc * sinc * sinc * sinc)
	}
	return power
}

func findPeaks(power []float64, span float64) (peaks []Peak) {
	// Noise has exponentially distributed power, whose median is ln 2 of its mean.
	threshold := (math.Log(float64(len(power))) + 3) / math.Ln2
	var background float64
	for i, renew := 2*oversampling, 0; i < len(power)-1; i++ {
		before, here, after := power[i-1], power[i], power[i+1]
		if here <= before || here < after {
			continue
		}
		if i >= renew {
			reach := max(i/3, 8*oversampling)
			background, renew = median(power[max(1, i-reach):min(len(power), i+reach)]), i+reach/4
		}
		top := float64(i) + (before-after)/(2*(before-2*here+after)) // of the parabola through the three
		prominence := here / background
		peaks = append(peaks, Peak{span * oversampling / top, prominence > threshold, here, prominence})
	}
	return peaks
}

// median returns that of up to a thousand or so of the values, evenly spaced.
func median(values []float64) float64 {
	var sample []float64
	for i := 0; i < len(values); i += 1 + len(values)/1024 {
		sample = append(sample, values[i])
	}
	slices.Sort(sample)
	return sample[len(sample)/2]
}
