package kernels

import (
	"fmt"
	"math"
	"strings"
)

// Fix returns k with the named parameters fixed, or all of them if none is
// named. A name is one that [Params] gives, or a short form that stands for all
// that it matches: "length" and "rbf.length" both match "rbf#2.length[0]".
func Fix(k Kernel, names ...string) (Kernel, error) {
	return edit(k, names, func(p *Param) { p.Fixed = true })
}

// Bound returns k with limits on fitting the named parameter; 0 or +Inf stands
// for no limit, and on a signed parameter −Inf or +Inf does. A value outside
// them moves to the nearer. Names are as for [Fix].
func Bound(k Kernel, name string, low, high float64) (Kernel, error) {
	bounded, err := edit(k, []string{name}, func(p *Param) {
		p.bound(low, high)
		if lowest, highest := p.Limits(); lowest <= highest {
			p.Value = min(max(p.Value, lowest), highest)
		}
	})
	if err == nil {
		err = Check(bounded, nil)
	}
	if err != nil {
		return nil, err
	}
	return bounded, nil
}

func (p *Param) bound(low, high float64) {
	p.Min, p.Max = low, high
	switch {
	case !p.Kind.Signed() && math.IsInf(high, 1):
		p.Max = 0
	case math.IsInf(low, -1) && math.IsInf(high, 1):
		p.Min, p.Max = 0, 0
	}
}

func edit(k Kernel, names []string, change func(*Param)) (Kernel, error) {
	if hasNil(k) {
		return nil, errNil
	}
	params := Params(k)
	known := make([]string, len(params))
	for i, p := range params {
		known[i] = p.Name
	}
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		found := false
		for i := range params {
			if matches(name, known[i]) {
				change(&params[i])
				found = true
			}
		}
		if !found {
			return nil, fmt.Errorf("%w: no parameter %q among %q", ErrModel, name, known)
		}
	}
	return lift(k).with(params), nil
}

func matches(name, full string) bool {
	label, own, _ := strings.Cut(full, ".")
	kernel, _, _ := strings.Cut(label, "#")
	plain, _, _ := strings.Cut(own, "[")
	for _, prefix := range []string{"", kernel + ".", label + "."} {
		if name == prefix+own || name == prefix+plain {
			return true
		}
	}
	return false
}
