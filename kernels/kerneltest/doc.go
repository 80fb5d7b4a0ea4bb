// Package kerneltest checks that a kernel is what a kernel must be. Covary's
// own kernels pass it, and yours can use it in one line of a test:
//
//	if err := kerneltest.Check(myKernel, nil); err != nil {
//		t.Fatal(err)
//	}
//
// Passing is evidence and not proof: the checks run on sample points.
package kerneltest
