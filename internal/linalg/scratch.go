package linalg

import (
	"math/bits"
	"sync"
)

// pools[n] holds spare buffers of 2ⁿ numbers, which the allocator aligns well.
var pools [bits.UintSize]sync.Pool

// scratch is a borrowed matrix whose entries start undefined.
type scratch struct {
	Matrix
	buffer *[]float64
}

func borrow(rows, cols, stride int) scratch {
	class := bits.Len(uint(max(rows*stride, 1) - 1))
	buffer, _ := pools[class].Get().(*[]float64)
	if buffer == nil {
		data := make([]float64, 1<<class)
		buffer = &data
	}
	return scratch{Matrix{Rows: rows, Cols: cols, Stride: stride, Data: (*buffer)[:rows*stride]}, buffer}
}

func borrowPadded(rows, cols int) scratch { return borrow(rows, cols, paddedStride(cols)) }

func (s scratch) release() { pools[bits.Len(uint(len(*s.buffer)-1))].Put(s.buffer) }
