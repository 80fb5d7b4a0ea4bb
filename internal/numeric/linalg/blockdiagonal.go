package linalg

// BlockDiagonal joins square matrices of the given sizes along the diagonal. An
// empty one stands for zeros, and two empty ones give an empty one.
func BlockDiagonal(first Matrix, firstSize int, second Matrix, secondSize int) Matrix {
	if first.Rows == 0 && second.Rows == 0 {
		return first
	}
	joined := New(firstSize+secondSize, firstSize+secondSize)
	joined.View(0, 0, first.Rows, first.Rows).CopyFrom(first)
	joined.View(firstSize, firstSize, second.Rows, second.Rows).CopyFrom(second)
	return joined
}
