// Package fault holds the sentinel errors that several packages raise. The
// public packages export them under the same names, and document them there.
package fault

import "errors"

// The kinds of failure.
var (
	ErrData                = errors.New("bad data")
	ErrSetting             = errors.New("bad setting")
	ErrModel               = errors.New("bad model")
	ErrNotPositiveDefinite = errors.New("covariance is not positive definite")
	ErrUnsupported         = errors.New("not supported")
	ErrTooLarge            = errors.New("too large")
)
