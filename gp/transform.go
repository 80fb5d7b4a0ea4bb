package gp

// Transform is the scale on which the targets are modelled.
type Transform int

const (
	// NoTransform models y itself.
	NoTransform Transform = iota
	// LogTransform models ln y, for positive data whose spread grows with its
	// level. Predictions come back in the units of y, and their intervals stay
	// positive; the latent function is the mean of an observation,
	// exp(f + noise/2). Known error bars stay in the units of y, and are carried
	// to the log scale as variance/y².
	//
	// The evidence is a density of y, so it compares with that of a plain model
	// with the same trend. It includes the Jacobian, −Σ ln y, and gives each
	// weight of a trend the flat density that it would have on the plain scale
	// at the geometric mean of y (Box and Cox, 1964). The comparison is then the
	// same in any units.
	LogTransform
)

// String returns "none" or "log".
func (t Transform) String() string {
	if t == LogTransform {
		return "log"
	}
	return "none"
}
