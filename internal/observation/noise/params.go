package noise

import (
	"fmt"
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/kernels"
)

// IsVariance reports whether v is finite and not negative.
func IsVariance(v float64) bool { return v >= 0 && v <= math.MaxFloat64 }

func withinBounds(p kernels.Param) bool {
	return p.Min >= 0 && p.Max >= 0 && p.Value >= p.Min && (p.Max == 0 || p.Value <= p.Max)
}

// CheckPositive refuses a parameter that is not positive, or is outside its bounds.
func CheckPositive(p kernels.Param) error {
	if !(p.Value > 0 && IsVariance(p.Value)) {
		return fmt.Errorf("%w: %s is %v; it must be positive and finite", fault.ErrModel, p.Name, p.Value)
	}
	if !withinBounds(p) {
		return fmt.Errorf("%w: %s is %v, outside its bounds %v and %v", fault.ErrModel, p.Name, p.Value, p.Min, p.Max)
	}
	return nil
}
