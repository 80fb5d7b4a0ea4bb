package basis

import (
	"errors"
	"fmt"
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/expr"
)

// Basis is a finite list of functions of a point x. Its methods are called from
// many goroutines at once.
//
// A basis that suits only some inputs may also have the method
// Check(columns int) error, which [Check] calls.
type Basis interface {
	// Len returns the number of functions, for inputs with that many columns.
	Len(columns int) int
	// Eval stores the value of each function at x in dst, whose length is
	// Len(len(x)). It neither changes nor keeps x.
	Eval(dst, x []float64)
}

// maxLen bounds what a few characters of text can make a program allocate.
const maxLen = 10000

// Check reports whether b has valid settings and suits inputs with that many
// columns; 0 columns means that their number is not known yet. A basis has at
// least one function, and the named ones, alone or together, at most 10,000.
// The error matches gp.ErrModel.
func Check(b Basis, columns int) error {
	if err := check(b, columns); err != nil {
		return fmt.Errorf("%w: %w", fault.ErrModel, err)
	}
	return nil
}

func check(b Basis, columns int) error {
	total, fromText := 0, 0
	for _, part := range parts(b) {
		if part == nil {
			return errors.New("the basis is nil; give one such as basis.Polynomial(3)")
		}
		if checker, ok := part.(interface{ Check(columns int) error }); ok {
			if err := checker.Check(columns); err != nil {
				return err
			}
		}
		n := part.Len(max(columns, 1))
		if n < 0 {
			return fmt.Errorf("a basis has %d functions; its Len must not be negative", n)
		}
		total += n
		if _, ok := part.(named); ok {
			fromText += n
		}
	}
	switch {
	case fromText > maxLen:
		return fmt.Errorf("the basis has more than %d functions; use fewer, or a kernel in its place", maxLen)
	case total == 0:
		return errors.New("the basis has no functions; give it at least one, or keep its bias")
	}
	return nil
}

// family is the part of a named basis that follows the bias.
type family interface {
	Basis
	Check(columns int) error
	call() expr.Node
	// slope stores the derivative of each function by the given column.
	slope(dst, x []float64, column int)
}

// named is a basis with a text form.
type named struct {
	family
	bias bool
}

func (b named) Len(columns int) int {
	if b.bias {
		return 1 + b.family.Len(columns)
	}
	return b.family.Len(columns)
}

func (b named) Eval(dst, x []float64) {
	if b.bias {
		dst[0], dst = 1, dst[1:]
	}
	b.family.Eval(dst, x)
}

// WithoutBias returns b without the constant 1 that starts each named basis in
// it. Closures and other packages' bases are left as they are.
func WithoutBias(b Basis) Basis {
	stripped := append([]Basis(nil), parts(b)...)
	for i, part := range stripped {
		if n, ok := part.(named); ok {
			stripped[i] = named{family: n.family}
		}
	}
	return Concat(stripped...)
}

func checkCount(name, setting string, n, least int) error {
	if n < least || n > maxLen {
		return fmt.Errorf("%s basis: %s is %d; it must be from %d to %d", name, setting, n, least, maxLen)
	}
	return nil
}

func checkPositive(name, setting string, v float64) error {
	if !(v > 0 && finite(v)) {
		return fmt.Errorf("%s basis: %s is %v; it must be positive and finite", name, setting, v)
	}
	return nil
}

func checkOneColumn(name string, columns int) error {
	if columns > 1 {
		return fmt.Errorf("the %s basis takes one input column, not %d; choose one column, or use a polynomial or radial basis",
			name, columns)
	}
	return nil
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func setting(key string, v float64) expr.Node { return expr.NewNumber(v).Named(key) }
