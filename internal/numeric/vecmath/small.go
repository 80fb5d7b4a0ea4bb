package vecmath

// These work on a matrix m that is too small for the blocked algebra to pay. Its
// row i starts at m[i·stride]. They are fastest on rows of a multiple of four.

// CombineRows sets dst to Σᵢ x[i]·(row i), over len(dst) columns.
func CombineRows(dst, m []float64, stride int, x []float64) {
	if len(x) == 0 || len(dst) == 0 {
		clear(dst)
		return
	}
	_ = m[(len(x)-1)*stride+len(dst)-1] // the assembly checks no bounds
	if useAssembly {
		combineRowsSIMD(dst, &m[0], stride, x)
		return
	}
	clear(dst)
	for i, weight := range x {
		for j, v := range m[i*stride:][:len(dst)] {
			dst[j] += weight * v
		}
	}
}

// SubtractOuter takes x·yᵀ off m.
func SubtractOuter(m []float64, stride int, x, y []float64) {
	if len(x) == 0 || len(y) == 0 {
		return
	}
	_ = m[(len(x)-1)*stride+len(y)-1]
	if useAssembly {
		subtractOuterSIMD(&m[0], stride, x, y)
		return
	}
	for i, u := range x {
		row := m[i*stride:][:len(y)]
		for j, v := range y {
			row[j] -= u * v
		}
	}
}

// SubtractBothOuters takes x·yᵀ + y·xᵀ off the square m, whose stride is len(x).
// It fuses no operations, so a symmetric m stays exactly symmetric.
func SubtractBothOuters(m, x, y []float64) {
	n := len(x)
	m, y = m[:n*n], y[:n]
	if useAssembly && n > 0 {
		subtractBothOutersSIMD(&m[0], x, y)
		return
	}
	for i, u := range x {
		row := m[i*n:][:n]
		for j, v := range x {
			row[j] -= float64(u*y[j]) + float64(y[i]*v)
		}
	}
}
