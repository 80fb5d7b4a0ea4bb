package basis

// Degree is how the kernel of a basis learns the highest power of x in it.
func (b named) Degree() int {
	m, _ := b.family.(monomials)
	return m.degree
}

// Degree is the highest of the parts' degrees.
func (c concatenation) Degree() (highest int) {
	for _, part := range c {
		if n, ok := part.(named); ok {
			highest = max(highest, n.Degree())
		}
	}
	return highest
}
