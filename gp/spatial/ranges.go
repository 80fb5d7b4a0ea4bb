package spatial

import (
	"fmt"
	"math"
	"strconv"

	"example.com/covary/internal/numeric/globe"
	"example.com/covary/kernels"
)

// findRanges walks away from a point in each direction, with any other inputs held still.
func (v *Variogram) findRanges(k kernels.Kernel, from []float64, diagonal float64) {
	const practical, turn = 0.95, 5
	rise := func(distance, azimuth float64) float64 {
		to := v.moved(from, distance, azimuth)
		return (k.Eval(from, from)+k.Eval(to, to))/2 - k.Eval(from, to)
	}
	far := 100 * diagonal
	if v.Globe {
		far = math.Pi * globe.Radius
	}
	top := rise(far, 45)
	if !(top > 0) || rise(far/2, 45) < practical*top {
		return
	}
	rangeToward := func(azimuth float64) float64 {
		distance := far / 1e7
		for _, factor := range []float64{1.2, 1.01, 1.001} {
			for distance < far && rise(distance*factor, azimuth) < practical*top {
				distance *= factor
			}
		}
		return distance
	}
	for azimuth := 0.0; azimuth < 180; azimuth += turn {
		if reach := rangeToward(azimuth); reach > v.Range*1.002 {
			v.Range, v.Azimuth = reach, azimuth
		}
	}
	v.Sill, v.MinorRange = v.Nugget+top, rangeToward(v.Azimuth+90)
}

// String says what the model's variogram is like: "nugget 0.05, sill 0.64, range 900".
func (v *Variogram) String() string {
	unit := ""
	if v.Globe {
		unit = " km"
	}
	if v.Sill == 0 {
		return fmt.Sprintf("nugget %s, and no sill", short(v.Nugget))
	}
	text := fmt.Sprintf("nugget %s, sill %s, range %s%s", short(v.Nugget), short(v.Sill), short(v.Range), unit)
	if v.MinorRange < 0.95*v.Range {
		text += fmt.Sprintf(" toward %.0f° and %s%s across", v.Azimuth, short(v.MinorRange), unit)
	}
	return text
}

// short writes three digits, with no exponent for a distance in metres.
func short(v float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64)
	return fmt.Sprintf("%.7g", rounded)
}
