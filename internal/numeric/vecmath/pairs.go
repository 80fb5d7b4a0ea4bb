package vecmath

import (
	"math"

	"example.com/covary/internal/numeric/points"
)

// Differences sets dst[i·len(y)+j] to x[i] − y[j].
func Differences(dst, x, y []float64) {
	for i, u := range x {
		row := dst[i*len(y):][:len(y)]
		if useAssembly {
			subtractFromSIMD(row, y, u)
			continue
		}
		for j, v := range y {
			row[j] = u - v
		}
	}
}

// SquaredDistances sets dst[i·y.Len+j] to Σ_d ((x_id − y_jd)·scale[d])².
// Subtracting first keeps the digits of points far from the origin.
func SquaredDistances(dst []float64, x, y points.Set, scale []float64) {
	if y.Len == 1 {
		x, y = y, x // the same layout, with the long side innermost
	}
	dst = dst[:x.Len*y.Len]
	if len(dst) == 0 || len(scale) == 0 {
		clear(dst)
		return
	}
	_, _ = x.Column(len(scale)-1), y.Column(len(scale)-1) // the assembly checks no bounds
	for i := range x.Len {
		row := dst[i*y.Len:][:y.Len]
		if useAssembly {
			distancesSIMD(row, &x.Data[i], x.Stride, &y.Data[0], y.Stride, scale)
			continue
		}
		clear(row)
		for d, s := range scale {
			u := x.Column(d)[i]
			for j, v := range y.Column(d)[:len(row)] {
				t := (u - v) * s
				row[j] += t * t
			}
		}
	}
}

// WeightedSquares adds Σ_ij w[i·y.Len+j]·((x_id − y_jd)·scale[d])² to sums[d].
func WeightedSquares(sums, w []float64, x, y points.Set, scale []float64) {
	w = w[:x.Len*y.Len]
	if len(w) == 0 {
		return
	}
	for d, s := range scale {
		sums[d] += weightedSquares(w, x.Column(d), y.Column(d), s)
	}
}

func weightedSquares(w, x, y []float64, scale float64) (total float64) {
	if useAssembly {
		return weightedSquaresSIMD(w, x, y, scale)
	}
	for i, u := range x {
		row, sum := w[i*len(y):][:len(y)], 0.0
		for j, v := range y {
			t := (u - v) * scale
			sum += row[j] * t * t
		}
		total += sum
	}
	return total
}

// AbsoluteDistances sets dst[i·y.Len+j] to Σ_d min(|x_id − y_jd|, limit)·scale[d].
func AbsoluteDistances(dst []float64, x, y points.Set, scale []float64, limit float64) {
	if y.Len == 1 {
		x, y = y, x // the same layout, with the long side innermost
	}
	dst = dst[:x.Len*y.Len]
	if len(dst) == 0 || len(scale) == 0 {
		clear(dst)
		return
	}
	_, _ = x.Column(len(scale)-1), y.Column(len(scale)-1) // the assembly checks no bounds
	for i := range x.Len {
		row := dst[i*y.Len:][:y.Len]
		if useAssembly {
			absolutesSIMD(row, &x.Data[i], x.Stride, &y.Data[0], y.Stride, scale, limit)
			continue
		}
		clear(row)
		for d, s := range scale {
			u := x.Column(d)[i]
			for j, v := range y.Column(d)[:len(row)] {
				row[j] += min(math.Abs(u-v), limit) * s
			}
		}
	}
}

// WeightedAbsolutes returns Σ_ij w[i·len(y)+j]·min(|x_i − y_j|, limit)·scale.
func WeightedAbsolutes(w, x, y []float64, scale, limit float64) (total float64) {
	w = w[:len(x)*len(y)]
	if useAssembly && len(w) > 0 {
		return weightedAbsolutesSIMD(w, x, y, scale, limit)
	}
	for i, u := range x {
		for j, v := range y {
			total += w[i*len(y)+j] * (min(math.Abs(u-v), limit) * scale)
		}
	}
	return total
}
