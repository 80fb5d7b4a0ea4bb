package basis_test

import (
	"fmt"
	"log"

	"example.com/covary/kernels/basis"
)

// A straight line plus a yearly wave, for monthly data.
func ExampleConcat() {
	b := basis.Concat(basis.Polynomial(1), basis.WithoutBias(basis.Fourier(1, 12)))
	text, err := basis.Format(b)
	if err != nil {
		log.Fatal(err)
	}
	phi := make([]float64, b.Len(1))
	b.Eval(phi, []float64{14})
	fmt.Printf("%s\n%.3f\n", text, phi)
	// Output:
	// polynomial(degree=1) + fourier(harmonics=1, period=12, bias=false)
	// [1.000 14.000 0.500 0.866]
}
