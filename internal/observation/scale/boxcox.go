package scale

import (
	"fmt"
	"math"

	"example.com/covary/internal/fault"
)

// boxCox is distanceᵖ/p, or ln distance at the power 0, for the distance of y from
// one end of its range. Box and Cox (1964) also subtract 1/p. That only moves the
// level, and would cost values in small units their digits.
type boxCox struct {
	power, end float64
	side       float64 // 1 if y lies above the end, and −1 if below
}

// Log is ln y.
var Log = BoxCox(0, 0)

// BoxCox returns the scale of that power for values above low.
func BoxCox(power, low float64) Scale { return boxCox{power, low, 1} }

// BoxCoxBelow returns its mirror image, for values below high.
func BoxCoxBelow(power, high float64) Scale { return boxCox{power, high, -1} }

func (b boxCox) distance(y float64) float64 { return max(b.side*(y-b.end), 0) }

func (b boxCox) Apply(y float64) float64 {
	if b.power == 0 {
		return b.side * math.Log(b.distance(y))
	}
	return b.side * math.Pow(b.distance(y), b.power) / b.power
}

func (b boxCox) Invert(t float64) float64 {
	if b.power == 0 {
		return b.end + b.side*math.Exp(b.side*t)
	}
	return b.end + b.side*math.Pow(max(b.side*t*b.power, 0), 1/b.power)
}

func (b boxCox) LogSlope(y float64) float64 { return (b.power - 1) * math.Log(b.distance(y)) }

func (b boxCox) Range() (low, high float64) {
	far := b.side * math.Inf(1)
	return min(b.end, far), max(b.end, far)
}

func (b boxCox) Name(y string) string {
	sign := ""
	switch {
	case b.side < 0:
		sign, y = "−", fmt.Sprintf("(%.4g − %s)", b.end, y)
	case b.end < 0:
		y = fmt.Sprintf("(%s + %.4g)", y, -b.end)
	case b.end > 0:
		y = fmt.Sprintf("(%s − %.4g)", y, b.end)
	}
	if b.power == 0 {
		return sign + "ln " + y
	}
	return fmt.Sprintf("%s%s^%.3g/%.3[3]g", sign, y, b.power)
}

// Check refuses a negative power, under which a prediction has no finite mean.
func (b boxCox) Check() error {
	if !(b.power >= 0 && b.power <= 1 && finite(b.end)) {
		return fmt.Errorf("%w: the transform %s needs a power from 0 to 1, and a finite end", fault.ErrModel, Format(b))
	}
	return nil
}

func (b boxCox) form() (string, []float64) {
	switch {
	case b == Log:
		return "log", nil
	case b.side < 0:
		return "boxcox_below", []float64{b.power, b.end}
	}
	return "boxcox", []float64{b.power, b.end}
}
