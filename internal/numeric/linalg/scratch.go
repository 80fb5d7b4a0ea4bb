package linalg

import (
	"math/bits"
	"sync"
)

// Buffers of up to 2^largestClass numbers (16 MB) are kept for reuse. Clearing a
// larger one costs little beside the work done in it.
const largestClass = 21

// pools[n] holds spare buffers of 2ⁿ numbers, which the allocator aligns well.
var pools [largestClass + 1]sync.Pool

// Scratch is a borrowed matrix.
type Scratch struct {
	Matrix
	buffer *[]float64
}

// Borrow is New for a short use, with entries that start undefined.
func Borrow(rows, cols int) Scratch { return borrow(rows, cols, paddedStride(cols)) }

func borrow(rows, cols, stride int) Scratch {
	size := rows * stride
	class := bits.Len(uint(max(size, 1) - 1))
	if class > largestClass {
		return Scratch{Matrix: Matrix{Rows: rows, Cols: cols, Stride: stride, Data: allocate(size)}}
	}
	buffer, _ := pools[class].Get().(*[]float64)
	if buffer == nil {
		data := allocate(1 << class)
		buffer = &data
	}
	return Scratch{Matrix{Rows: rows, Cols: cols, Stride: stride, Data: (*buffer)[:size]}, buffer}
}

// Release gives the matrix back. It must not be used again.
func (s Scratch) Release() {
	if s.buffer != nil {
		pools[bits.Len(uint(len(*s.buffer)-1))].Put(s.buffer)
	}
}

func allocate(size int) []float64 {
	data := make([]float64, size)
	preferHugePages(data)
	return data
}
