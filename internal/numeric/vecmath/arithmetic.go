package vecmath

// Add sets dst to a + b.
func Add(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	if useAssembly {
		addSIMD(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// Mul sets dst to a·b.
func Mul(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	if useAssembly {
		mulSIMD(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// Div sets dst to a/b.
func Div(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	if useAssembly {
		divSIMD(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

// Scale sets dst to c·x.
func Scale(dst, x []float64, c float64) {
	x = x[:len(dst)]
	if useAssembly {
		scaleSIMD(dst, x, c)
		return
	}
	for i, v := range x {
		dst[i] = c * v
	}
}

// Quadratic sets dst to c0 + c1·x + c2·x², by Horner's rule.
func Quadratic(dst, x []float64, c0, c1, c2 float64) {
	x = x[:len(dst)]
	if useAssembly {
		quadraticSIMD(dst, x, c0, c1, c2)
		return
	}
	for i, v := range x {
		dst[i] = c0 + v*(c1+v*c2)
	}
}

// Clamp sets dst to x held within [low, high]. NaN stays NaN.
func Clamp(dst, x []float64, low, high float64) {
	x = x[:len(dst)]
	if useAssembly {
		clampSIMD(dst, x, low, high)
		return
	}
	for i, v := range x {
		dst[i] = min(max(v, low), high)
	}
}

// Fill sets dst to c.
func Fill(dst []float64, c float64) {
	if useAssembly {
		fillSIMD(dst, c)
		return
	}
	for i := range dst {
		dst[i] = c
	}
}

// Axpy adds c·x to dst.
func Axpy(dst, x []float64, c float64) {
	x = x[:len(dst)]
	if useAssembly {
		axpySIMD(dst, x, c)
		return
	}
	for i, v := range x {
		dst[i] += c * v
	}
}

// MulAdd adds a·b to dst.
func MulAdd(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	if useAssembly {
		mulAddSIMD(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// Sum returns Σ x.
func Sum(x []float64) float64 {
	if useAssembly {
		return sumSIMD(x)
	}
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4; x = x[4:] {
		s0, s1, s2, s3 = s0+x[0], s1+x[1], s2+x[2], s3+x[3]
	}
	for _, v := range x {
		s0 += v
	}
	return (s0 + s1) + (s2 + s3)
}

// Dot returns Σ a·b over len(a).
func Dot(a, b []float64) float64 {
	b = b[:len(a)]
	if useAssembly {
		return dotSIMD(a, b)
	}
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i, v := range a {
		s0 += v * b[i]
	}
	return (s0 + s1) + (s2 + s3)
}
