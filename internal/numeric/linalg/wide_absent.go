//go:build !amd64 || noasm

package linalg

var useAVX512 = false

func multiplyAVX512(*float64, int, *float64, int, int, *float64, int, int, float64) {
	panic("linalg: this build has no AVX-512 code")
}
