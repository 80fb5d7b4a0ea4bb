package linalg

// A tile takes three quarters of the vector registers, of AVX2 or of NEON, and
// leaves the rest for its operands.
const (
	tileRows = 4
	tileCols = 12
)

// AVX-512 has registers for two tiles by two.
const (
	bandRows = 2 * tileRows
	pairCols = 2 * tileCols
)

// multiplyTiles adds alpha·A·B to a band of whole tiles. C and A have the same
// one to bandRows rows; B is a strip for each column of tiles, stripStride apart.
func multiplyTiles(c Matrix, alpha float64, a Matrix, b []float64, stripStride int) {
	strips := c.Cols / tileCols
	if !useAssembly {
		multiplyPortable(c, alpha, a, b, stripStride)
		return
	}
	_ = b[(strips-1)*stripStride+a.Cols*tileCols-1] // the assembly checks no bounds
	const fetchDepth = 32                           // the columns during which multiplyAVX512 prefetches
	done := 0
	if useAVX512 && a.Rows == bandRows && strips >= 2 && a.Cols > fetchDepth {
		multiplyAVX512(&c.Data[0], c.Stride, &a.Data[0], a.Stride, a.Cols, &b[0], stripStride, strips/2, alpha)
		done = strips &^ 1
	}
	for i := 0; i < a.Rows && done < strips; i += tileRows {
		multiplySIMD(&c.Data[i*c.Stride+done*tileCols], c.Stride, &a.Data[i*a.Stride], a.Stride,
			min(tileRows, a.Rows-i), a.Cols, &b[done*stripStride], stripStride, strips-done, alpha)
	}
}

func multiplyPortable(c Matrix, alpha float64, a Matrix, b []float64, stripStride int) {
	for s := range c.Cols / tileCols {
		strip := b[s*stripStride:][:a.Cols*tileCols]
		for i := 0; i < a.Rows; i += 2 {
			next := min(i+1, a.Rows-1)
			for j := 0; j < tileCols; j += 3 {
				sums := twoByThree(a.Row(i), a.Row(next), strip[j:])
				for r := i; r <= next; r++ {
					row := c.Data[r*c.Stride+s*tileCols+j:][:3]
					for q, sum := range &sums[r-i] {
						row[q] += alpha * sum
					}
				}
			}
		}
	}
}

// twoByThree multiplies two rows by three columns of a strip: as many sums as
// the compiler keeps in registers.
func twoByThree(upper, lower, strip []float64) [2][3]float64 {
	var u0, u1, u2, l0, l1, l2 float64
	lower = lower[:len(upper)]
	at := uint(0)
	for k, u := range upper {
		b := strip[at : at+3 : at+3]
		at += tileCols
		l := lower[k]
		u0 += u * b[0]
		l0 += l * b[0]
		u1 += u * b[1]
		l1 += l * b[1]
		u2 += u * b[2]
		l2 += l * b[2]
	}
	return [2][3]float64{{u0, u1, u2}, {l0, l1, l2}}
}

// substitute replaces a strip B, with as many rows as L, by L⁻¹B.
func substitute(l Matrix, strip []float64) {
	if useAssembly && l.Rows > 0 {
		_, _ = l.At(l.Rows-1, l.Rows-1), strip[l.Rows*tileCols-1] // the assembly checks no bounds
		substituteSIMD(&l.Data[0], l.Stride, l.Rows, &strip[0])
		return
	}
	for i := 0; i < l.Rows; i += tileRows {
		rows := min(tileRows, l.Rows-i)
		tile := Wrap(rows, tileCols, strip[i*tileCols:])
		if i > 0 {
			multiplyTiles(tile, -1, l.View(i, 0, rows, i), strip, 0)
		}
		for r := range rows {
			coefficients := l.Row(i + r)[i:]
			for j, v := range tile.Row(r) {
				for k, c := range coefficients[:r] {
					v -= c * tile.At(k, j)
				}
				tile.Set(r, j, v/coefficients[r])
			}
		}
	}
}

// transpose sets dst to srcᵀ.
func transpose(dst, src Matrix) {
	var rows, cols int // the part done in blocks of 4×4
	if useAssembly && src.Rows >= 4 && src.Cols >= 4 {
		rows, cols = src.Rows&^3, src.Cols&^3
		_ = dst.At(cols-1, rows-1)
		transposeSIMD(&dst.Data[0], dst.Stride, &src.Data[0], src.Stride, rows, cols)
	}
	transposeByEntry(dst.View(cols, 0, src.Cols-cols, rows), src.View(0, cols, rows, src.Cols-cols))
	transposeByEntry(dst.View(0, rows, src.Cols, src.Rows-rows), src.View(rows, 0, src.Rows-rows, src.Cols))
}

func transposeByEntry(dst, src Matrix) {
	if src.Cols == 0 {
		return
	}
	for i := range src.Rows {
		for j, v := range src.Row(i) {
			dst.Data[j*dst.Stride+i] = v
		}
	}
}

// copyStrip copies src, which has at most tileCols columns, to dst.
func copyStrip(dst, src Matrix) {
	if useAssembly && src.Cols == tileCols && src.Rows > 0 {
		_ = dst.At(src.Rows-1, tileCols-1)
		copyStripSIMD(&dst.Data[0], dst.Stride, &src.Data[0], src.Stride, src.Rows)
		return
	}
	dst.CopyFrom(src)
}
