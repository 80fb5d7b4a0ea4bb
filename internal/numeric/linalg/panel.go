package linalg

// panel is the right operand of a product, depth×width, packed as strips of
// tileCols columns. Each strip is contiguous, and the last is padded with zeros.
type panel struct {
	depth, width int
	strips       Scratch // one row for each strip
}

// newPanel returns a panel of undefined entries, which the caller releases.
func newPanel(depth, width int) panel {
	return panel{depth, width, borrow(ceilDiv(width, tileCols), depth*tileCols, depth*tileCols)}
}

// pack copies op(src) into a new panel.
func pack(src Matrix, op Op) panel {
	depth, width := src.dims(op)
	p := newPanel(depth, width)
	if width%tileCols != 0 {
		clear(p.strips.Row(width / tileCols))
	}
	for j := 0; j < width; j += tileCols {
		if strip := p.strip(j); op == Plain {
			copyStrip(strip, src.View(0, j, depth, strip.Cols))
		} else {
			transpose(strip, src.View(j, 0, strip.Cols, depth))
		}
	}
	return p
}

// unpack copies the panel into op(dst).
func (p panel) unpack(dst Matrix, op Op) {
	for j := 0; j < p.width; j += tileCols {
		if strip := p.strip(j); op == Plain {
			copyStrip(dst.View(0, j, p.depth, strip.Cols), strip)
		} else {
			transpose(dst.View(j, 0, strip.Cols, p.depth), strip)
		}
	}
}

func (p panel) release() { p.strips.Release() }

// strip views the strip that starts at column j.
func (p panel) strip(j int) Matrix {
	return Matrix{Rows: p.depth, Cols: min(tileCols, p.width-j), Stride: tileCols, Data: p.strips.Row(j / tileCols)}
}

// solve replaces the panel P by L⁻¹P.
func (p panel) solve(l Matrix) {
	for s := range p.strips.Rows {
		substitute(l, p.strips.Row(s))
	}
}

// multiply adds alpha·A·P to C.
func (p panel) multiply(c Matrix, alpha float64, a Matrix) {
	for i := 0; i < c.Rows; i += bandRows {
		rows := min(bandRows, c.Rows-i)
		p.multiplyBand(c.View(i, 0, rows, c.Cols), alpha, a.View(i, 0, rows, a.Cols))
	}
}

// multiplyBand is multiply for at most bandRows rows. A narrow C takes the first
// columns of the panel, and a narrow A its last rows.
func (p panel) multiplyBand(c Matrix, alpha float64, a Matrix) {
	b := p.strips.Data[(p.depth-a.Cols)*tileCols:]
	whole := c.Cols / tileCols * tileCols
	if whole > 0 {
		multiplyTiles(c.View(0, 0, c.Rows, whole), alpha, a, b, p.strips.Stride)
	}
	if whole < c.Cols {
		var spare [bandRows * tileCols]float64
		edge, tile := c.View(0, whole, c.Rows, c.Cols-whole), Wrap(c.Rows, tileCols, spare[:])
		tile.View(0, 0, edge.Rows, edge.Cols).CopyFrom(edge)
		multiplyTiles(tile, alpha, a, b[whole*p.depth:], 0)
		edge.CopyFrom(tile)
	}
}

// multiplyLower adds alpha·A·P to C on and below its diagonal, from row top down,
// and to the rest of the tiles that cross it. From row slope on, each row of A
// starts with one more zero than the last, which is skipped.
func (p panel) multiplyLower(c Matrix, alpha float64, a Matrix, top, slope int) {
	for i := top; i < c.Rows; i += bandRows {
		rows := min(bandRows, c.Rows-i)
		cols, zeros := min(c.Cols, roundUp(i+rows, tileCols)), max(0, i-slope)
		p.multiplyBand(c.View(i, 0, rows, cols), alpha, a.View(i, zeros, rows, a.Cols-zeros))
	}
}
