package scale

import (
	"fmt"
	"math"

	"example.com/covary/internal/fault"
)

// Angle is degrees on a circle that is cut opposite to Center.
type Angle struct{ Center float64 }

// Apply adds the whole turns that bring y nearest to the center.
func (a Angle) Apply(y float64) float64 {
	if !finite(y) {
		return y
	}
	return y - 360*math.Round((y-a.Center)/360)
}

// Invert leaves the angle on its turn, so that an interval's ends stay in order.
func (Angle) Invert(t float64) float64 { return t }

// LogSlope implements Map.
func (Angle) LogSlope(float64) float64 { return 0 }

// Range implements Scale.
func (Angle) Range() (low, high float64) { return Plain.Range() }

// Name implements Scale.
func (Angle) Name(y string) string { return y }

// Check implements Scale.
func (a Angle) Check() error {
	if !finite(a.Center) {
		return fmt.Errorf("%w: the center of an angle is %v; give a number of degrees", fault.ErrModel, a.Center)
	}
	return nil
}

func (a Angle) form() (string, []float64) { return "angle", []float64{a.Center} }
