package kernels_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/kernels"
)

// Kernel ridge regression needs nothing but this package and gonum.
func Example_kernelRidgeRegression() {
	x := mat.NewDense(5, 1, []float64{0, 1, 2, 3, 4})
	y := mat.NewVecDense(5, []float64{0, 0.84, 0.91, 0.14, -0.76}) // sin x
	k := kernels.RBF(1.5)

	gram, err := kernels.Gram(k, x)
	if err != nil {
		log.Fatal(err)
	}
	for i := range gram.SymmetricDim() {
		gram.SetSym(i, i, gram.At(i, i)+1e-4)
	}
	var weights, predicted mat.VecDense
	if err := weights.SolveVec(gram, y); err != nil {
		log.Fatal(err)
	}
	cross, err := kernels.Cross(k, mat.NewDense(2, 1, []float64{1.5, 2.5}), x)
	if err != nil {
		log.Fatal(err)
	}
	predicted.MulVec(cross, &weights)
	fmt.Printf("%.1f\n", predicted.RawVector().Data)
	// Output: [1.0 0.6]
}

func ExampleParse() {
	k, err := kernels.Parse("2.5*rbf(length=[1, 3]) + periodic(period=fixed(7))")
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range kernels.Params(k) {
		fmt.Println(p.Name, p.Value, p.Fixed)
	}
	_, err = kernels.Parse("rbf + perodic")
	fmt.Println(err)
	// Output:
	// rbf.variance 2.5 false
	// rbf.length[0] 1 false
	// rbf.length[1] 3 false
	// periodic.length 1 false
	// periodic.period 7 true
	// unknown kernel "perodic"; did you mean "periodic"? (at character 7)
	//   rbf + perodic
	//         ^
}
