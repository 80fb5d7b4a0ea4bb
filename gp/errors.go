package gp

import (
	"errors"

	"example.com/covary/internal/fault"
)

// The kinds of failure, for errors.Is. Each error's text names its cause and a
// remedy. Package kernels uses the same values.
var (
	// ErrData marks values that are not finite, sizes that disagree, and too
	// few rows for what was asked.
	ErrData = fault.ErrData
	// ErrModel marks a bad parameter or setting, or a model that does not fit the inputs.
	ErrModel = fault.ErrModel
	// ErrSetting marks a field of a job's Spec that is malformed, or does not go with the others or the model.
	ErrSetting = fault.ErrSetting
	// ErrNotPositiveDefinite marks a covariance that cannot be factorised:
	// repeated inputs without noise, or a kernel that is not a valid one.
	ErrNotPositiveDefinite = fault.ErrNotPositiveDefinite
	// ErrUnsupported marks what the chosen solver cannot do, or a file cannot hold.
	ErrUnsupported = fault.ErrUnsupported
	// ErrTooLarge marks a request above a limit, refused before it allocates.
	ErrTooLarge = fault.ErrTooLarge
	// ErrFile marks a model file that is truncated, edited or of a newer format.
	ErrFile = errors.New("bad model file")
)

// RowError is an error about particular rows of the data or the points, for
// errors.As. It has the fields Rows, which are their indices, and Column, which
// is the input column at fault or −1.
type RowError = fault.RowError

// Warning is a reason to doubt a result, and is the same type in every package. It
// has the fields Kind, Message and Remedies. Its method Rows gives the rows that it
// is about, and Naming its message with other names for them. In JSON it is its message.
type Warning = fault.Warning

// WarningKind tells warnings apart. Each package lists those that it raises, and may add more.
type WarningKind = fault.WarningKind

// Remedy is a setting that mends what a warning or an error reports. Its field Setting
// names a field of a Spec, Settings or Options, and Value what to give it, if that is known.
// A message writes it as {Missing: "-999"}.
type Remedy = fault.Remedy

// Remedies returns those that the text of err names.
func Remedies(err error) []Remedy { return fault.Remedies(err) }
