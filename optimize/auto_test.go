package optimize_test

import (
	"testing"

	"example.com/covary/gp"
	"example.com/covary/optimize"
)

func TestAutoIntegratesWithFewRows(t *testing.T) {
	d := gp.Series([]float64{0, 1, 2, 3, 4, 5, 6, 7}, []float64{0.1, 0.9, 0.8, 0.2, -0.8, -0.9, -0.3, 0.7})
	never := false
	for _, spec := range []*optimize.Spec{nil, {Marginalize: &never}} {
		choice, err := optimize.Auto(t.Context(), d, spec)
		if err != nil {
			t.Fatal(err)
		}
		if integrated := len(choice.Predictor.Members()) > 1; integrated != (spec == nil) {
			t.Errorf("with %+v: integrated is %v", spec, integrated)
		}
	}
}
