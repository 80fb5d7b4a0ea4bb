package scale

import (
	"fmt"
	"math"

	"example.com/covary/internal/fault"
)

// Logit is ln((y − Low)/(High − y)), for a share.
type Logit struct{ Low, High float64 }

// Apply implements Map.
func (l Logit) Apply(y float64) float64 { return math.Log(max(y-l.Low, 0) / max(l.High-y, 0)) }

// Invert works from the nearer end, where the share has all its digits.
func (l Logit) Invert(t float64) float64 {
	distance := (l.High - l.Low) / (1 + math.Exp(math.Abs(t)))
	if t < 0 {
		return l.Low + distance
	}
	return l.High - distance
}

// LogSlope implements Map.
func (l Logit) LogSlope(y float64) float64 { return math.Log(1/(y-l.Low) + 1/(l.High-y)) }

// Range implements Scale.
func (l Logit) Range() (low, high float64) { return l.Low, l.High }

// Name implements Scale.
func (Logit) Name(y string) string { return "logit of " + y }

// Check implements Scale.
func (l Logit) Check() error {
	if !(l.Low < l.High && finite(l.High-l.Low)) {
		return fmt.Errorf("%w: the transform %s needs finite ends, the lower one first", fault.ErrModel, Format(l))
	}
	return nil
}

func (l Logit) form() (string, []float64) { return "logit", []float64{l.Low, l.High} }
