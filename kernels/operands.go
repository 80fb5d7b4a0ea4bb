package kernels

import "example.com/covary/internal/numeric/points"

// operands are the parts of a sum or a product.
type operands []term

// flatten lifts the kernels and splices in those that are of kind T themselves,
// so that a kernel has one tree however it was bracketed.
func flatten[T interface{ parts() operands }](ks []Kernel) operands {
	var flat operands
	for _, k := range ks {
		if same, ok := k.(T); ok {
			flat = append(flat, same.parts()...)
		} else {
			flat = append(flat, lift(k))
		}
	}
	return flat
}

func (o operands) parts() operands { return o }

func (o operands) size() (n int) {
	for _, part := range o {
		n += part.size()
	}
	return n
}

func (o operands) check(x points.Set) error {
	for _, part := range o {
		if err := part.check(x); err != nil {
			return err
		}
	}
	return nil
}

func (o operands) rebuilt(params []Param) operands {
	parts := make(operands, len(o))
	for i, part := range o {
		n := part.size()
		parts[i], params = part.with(params[:n]), params[n:]
	}
	return parts
}

func (o operands) node(name string) Node {
	n := Node{Name: name, Parts: make([]Kernel, len(o))}
	for i, part := range o {
		n.Parts[i] = part
	}
	return n
}
