package kernels

import (
	"example.com/covary/internal/kernel/traits"
)

// Hamming returns the kernel exp(−Σ_d [x_d ≠ y_d]/length_d) on columns of codes.
// Any two levels of category d have the correlation exp(−1/length_d): a short
// length makes them independent, as [Same] does, and a long one nearly alike.
// It holds the effect of each category, and ever smaller ones of their combinations.
func Hamming(length ...float64) Kernel { return hammingForm.new(nil, length) }

var hammingForm = define(form{
	name: "hamming", formula: "exp(−Σ [x ≠ y]/length)", use: "several categories, whose levels are partly alike",
	slots: []slot{{name: "length", kind: Length, perColumn: true, Param: traits.Param{
		Search:       traits.Within(0.5, 30, 0.02, 1e7),
		AtUpperBound: "this part is the same for all levels of that category",
	}}},
	words: traits.Words{Noun: "an effect for each level", AsFactor: "differently for each level"},
	build: func(_, lengths []float64) formula { return cityBlock{lengths, true} },
})
