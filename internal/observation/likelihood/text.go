package likelihood

import (
	"slices"
	"strings"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/kernels"
)

// gaussianName stands for no likelihood.
const gaussianName = "gaussian"

// Parse reads a likelihood's text form, such as "student(freedom=fixed(4))".
// It returns nil for "gaussian".
func Parse(text string) (Likelihood, error) {
	call, err := expr.Parse(text)
	if err != nil {
		return nil, err
	}
	names := []string{gaussianName}
	for _, l := range likelihoods {
		if call.Kind == expr.Call && call.Name == l.Name() {
			return readArguments(call, l)
		}
		names = append(names, l.Name())
	}
	if call.Kind != expr.Call || call.Name != gaussianName {
		return nil, call.Unknown("likelihood", call.Name, names)
	}
	_, err = call.Bind()
	return nil, err
}

// argumentName is "shape" for the parameter "negbin.shape".
func argumentName(p kernels.Param) string {
	_, name, _ := strings.Cut(p.Name, ".")
	return name
}

func readArguments(call expr.Node, l Likelihood) (Likelihood, error) {
	if _, ok := l.(classes); ok {
		return readClasses(call)
	}
	params := l.Params()
	var names []string
	for _, p := range params {
		names = append(names, argumentName(p))
	}
	args, err := call.Bind(names...)
	if err != nil {
		return nil, err
	}
	for i, usual := range params {
		if arg, given := args[names[i]]; given {
			params[i], err = readParam(arg, usual)
			if err != nil {
				return nil, err
			}
		}
	}
	l = l.With(params)
	return l, l.Check()
}

// readParam reads a parameter as in a kernel's text.
func readParam(arg expr.Node, usual kernels.Param) (kernels.Param, error) {
	p, err := kernels.ParseParam(arg.Named("").String())
	if err != nil {
		return usual, arg.Errorf("expected a positive number, fixed(value), bounded(value, min, max) or prior(low, high)")
	}
	if p.Min == 0 && p.Max == 0 {
		implied := bounded(usual.Name, p.Value, usual.Min, usual.Max)
		p.Min, p.Max = implied.Min, implied.Max
	}
	p.Name, p.Kind = usual.Name, usual.Kind
	return p, nil
}

func readClasses(call expr.Node) (Likelihood, error) {
	args, err := call.Bind("count")
	arg, given := args["count"]
	if err != nil || !given {
		return Classes(0), err
	}
	count, err := arg.Int()
	return Classes(count), err
}

// Format returns the text that Parse reads back as l, bit for bit.
func Format(l Likelihood) string {
	if l == nil {
		return gaussianName
	}
	call := expr.NewCall(l.Name())
	if c, ok := l.(classes); ok && c.count != 0 {
		call.Items = append(call.Items, expr.NewNumber(float64(c.count)).Named("count"))
	}
	usual := likelihoods[slices.IndexFunc(likelihoods, func(other Likelihood) bool { return other.Name() == l.Name() })]
	for i, p := range l.Params() {
		if implied := bounded(p.Name, p.Value, usual.Params()[i].Min, usual.Params()[i].Max); p.Min == implied.Min && p.Max == implied.Max {
			p.Min, p.Max = 0, 0
		}
		arg, _ := expr.Parse(p.Text())
		call.Items = append(call.Items, arg.Named(argumentName(p)))
	}
	return call.String()
}
