package fault

import (
	"errors"
	"fmt"
)

// Remedy is a setting with which the caller can mend what a warning or an error
// reports. A message holds its String, which a program can replace by its own
// name for the setting, as gpdemo does by a flag.
type Remedy struct {
	// Setting is the name of a field of a Spec, Settings or Options, such as "Missing".
	Setting string
	// Value is what to set it to. It is empty if only the caller can know, or if the setting is a switch.
	Value string
}

// Use returns the remedy of giving a setting a value, which may be "".
func Use(setting, value string) Remedy { return Remedy{setting, value} }

// String returns the remedy as a struct literal would have it: {Missing: "-999"}, or {Missing}.
func (r Remedy) String() string {
	if r.Value == "" {
		return "{" + r.Setting + "}"
	}
	return fmt.Sprintf("{%s: %q}", r.Setting, r.Value)
}

// Errorf is fmt.Errorf for an error of the given kind, whose text stands alone.
// The error keeps the arguments that are a [Remedy], and those of any error among them.
func Errorf(kind error, format string, args ...any) error {
	return &advised{kind, fmt.Errorf(format, args...), remediesAmong(args)}
}

// advised is an error with its remedies.
type advised struct {
	kind, cause error
	remedies    []Remedy
}

func (e *advised) Error() string   { return e.cause.Error() }
func (e *advised) Unwrap() []error { return []error{e.kind, e.cause} }

// Remedies returns those that the text of err names.
func Remedies(err error) []Remedy {
	var e *advised
	if errors.As(err, &e) {
		return e.remedies
	}
	return nil
}

func remediesAmong(args []any) (remedies []Remedy) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case Remedy:
			remedies = append(remedies, arg)
		case Warning:
			remedies = append(remedies, arg.Remedies...)
		case error:
			remedies = append(remedies, Remedies(arg)...)
		}
	}
	return remedies
}

// Wrong returns an [ErrSetting] that names the setting, and then says what is wrong with it.
func Wrong(setting, format string, args ...any) error {
	return Errorf(ErrSetting, "%v: %w", Use(setting, ""), Errorf(ErrSetting, format, args...))
}
