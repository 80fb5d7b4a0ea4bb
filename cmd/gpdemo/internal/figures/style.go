package figures

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"

	"example.com/covary/internal/pictures/chart"
)

// The rest of Okabe and Ito's palette.
var (
	green  = color.NRGBA{0x00, 0x9e, 0x73, 0xff}
	orange = color.NRGBA{0xe6, 0x9f, 0x00, 0xff}
	purple = color.NRGBA{0xcc, 0x79, 0xa7, 0xff}
	sky    = color.NRGBA{0x56, 0xb4, 0xe9, 0xff}
)

func nth(i int) color.NRGBA {
	cycle := []color.NRGBA{chart.Blue, chart.Vermilion, green, orange, purple, sky}
	return cycle[i%len(cycle)]
}

// dottedLine joins a few values, and marks each.
func dottedLine(p *chart.Panel, label string, x, y []float64, c color.Color) {
	p.Line(label, x, y, chart.Solid(c, chart.Thick))
	p.Dots("", x, y, c)
}

// band fills mean ± 2 sd.
func band(p *chart.Panel, label string, x, mean, variance []float64, c color.NRGBA) {
	low, high := twoSD(mean, variance)
	p.Area(label, x, low, high, chart.Pale(c))
}

func twoSD(mean, variance []float64) (low, high []float64) {
	reach := apply(variance, func(v float64) float64 { return 2 * math.Sqrt(v) })
	return floats.SubTo(make([]float64, len(mean)), mean, reach), floats.AddTo(make([]float64, len(mean)), mean, reach)
}

// shareY gives finished panels one vertical range, with a margin.
func shareY(panels ...*chart.Panel) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range panels {
		low, high = min(low, p.Y.Min), max(high, p.Y.Max)
	}
	for _, p := range panels {
		p.Y.Min, p.Y.Max = low-(high-low)/25, high+(high-low)/25
	}
}

// decades labels a finished axis on which values were drawn through log10. (A
// plot.LogScale would pad the panel by the logarithm of its label's position.)
func decades(axis *plot.Axis) {
	axis.Min = math.Floor(axis.Min)
	axis.Max, axis.Tick.Marker = max(math.Ceil(axis.Max), axis.Min+1), plot.TickerFunc(decadeTicks)
}

func log10(v []float64) []float64 { return apply(v, math.Log10) }

// decadeTicks marks at most seven whole numbers n, as 10ⁿ.
func decadeTicks(low, high float64) []plot.Tick {
	first, last := int(low), int(high)
	var ticks []plot.Tick
	for power := last; power >= first; power -= (last-first)/7 + 1 {
		label := "1e" + strconv.Itoa(power)
		if first >= -4 && last <= 4 {
			label = strconv.FormatFloat(math.Pow10(power), 'f', max(-power, 0), 64)
		}
		ticks = append(ticks, plot.Tick{Value: float64(power), Label: label})
	}
	return ticks
}
