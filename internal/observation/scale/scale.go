// Package scale holds the scales on which a measurement can be modelled as
// Gaussian. A new one is a file like logit.go, an entry in [forms], and a row in
// the table of scale_test.go. Its predictions, slopes and totals follow by quadrature.
package scale

import (
	"math"

	"example.com/covary/internal/kernel/expr"
)

// Map is an increasing function from the units of y to a scale.
type Map interface {
	// Apply takes y to the scale. Beyond the range, it gives what the nearer end does.
	Apply(y float64) float64
	// Invert is the inverse of Apply.
	Invert(t float64) float64
	// LogSlope returns the logarithm of the derivative of Apply, which turns a log
	// density on the scale into one of y.
	LogSlope(y float64) float64
}

// Scale is a Map that a model can have. Its values are comparable.
type Scale interface {
	Map
	// Range returns the ends of the open interval in which y must lie.
	Range() (low, high float64)
	// Name names the scale, given the name of y: "ln price".
	Name(y string) string
	// Check validates the scale's own numbers.
	Check() error

	// form returns the name of its entry in forms, and the arguments.
	form() (name string, args []float64)
}

// forms are the text forms of the scales, with the value of each argument that is left out.
var forms = []struct {
	name     string
	args     []string
	defaults []float64
	make     func(args []float64) Scale
}{
	{"none", nil, nil, func([]float64) Scale { return Plain }},
	{"log", nil, nil, func([]float64) Scale { return Log }},
	{"boxcox", []string{"power", "low"}, []float64{0.5, 0}, func(a []float64) Scale { return BoxCox(a[0], a[1]) }},
	{"boxcox_below", []string{"power", "high"}, []float64{0.5, 0}, func(a []float64) Scale { return BoxCoxBelow(a[0], a[1]) }},
	{"logit", []string{"low", "high"}, []float64{0, 1}, func(a []float64) Scale { return Logit{a[0], a[1]} }},
	{"angle", []string{"center"}, []float64{180}, func(a []float64) Scale { return Angle{a[0]} }},
}

// Parse reads a scale's text form, such as "boxcox(power=0.5)".
func Parse(text string) (Scale, error) {
	call, err := expr.Parse(text)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, form := range forms {
		names = append(names, form.name)
		if call.Kind != expr.Call || call.Name != form.name {
			continue
		}
		given, err := call.Bind(form.args...)
		args := append([]float64(nil), form.defaults...)
		for i, name := range form.args {
			if arg, ok := given[name]; ok && err == nil {
				args[i], err = arg.Float()
			}
		}
		if err != nil {
			return nil, err
		}
		s := form.make(args)
		return s, s.Check()
	}
	return nil, call.Unknown("transform", call.Name, names)
}

// Format returns the text that Parse reads back as s, bit for bit.
func Format(s Scale) string {
	name, args := s.form()
	call := expr.NewCall(name)
	for _, form := range forms {
		for i := 0; form.name == name && i < len(args); i++ {
			call.Items = append(call.Items, expr.NewNumber(args[i]).Named(form.args[i]))
		}
	}
	return call.String()
}

// Plain is y itself.
var Plain Scale = plain{}

type plain struct{}

func (plain) Apply(y float64) float64    { return y }
func (plain) Invert(t float64) float64   { return t }
func (plain) LogSlope(float64) float64   { return 0 }
func (plain) Range() (low, high float64) { return math.Inf(-1), math.Inf(1) }
func (plain) Name(y string) string       { return y }
func (plain) Check() error               { return nil }
func (plain) form() (string, []float64)  { return "none", nil }

// Linear reports whether Invert changes nothing.
func Linear(s Map) bool {
	_, angle := s.(Angle)
	return s == Plain || angle
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
