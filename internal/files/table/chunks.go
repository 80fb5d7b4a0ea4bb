package table

const chunkSize = 1 << 14

// chunks is a list that grows without copying, so that a long column never
// needs twice its size.
type chunks[T any] struct {
	parts [][]T
	n     int
}

func (c *chunks[T]) add(v T) {
	if c.n%chunkSize == 0 {
		c.parts = append(c.parts, make([]T, 0, min(c.n, chunkSize)))
	}
	last := &c.parts[len(c.parts)-1]
	*last = append(*last, v)
	c.n++
}

func (c *chunks[T]) at(i int) *T { return &c.parts[i/chunkSize][i%chunkSize] }
