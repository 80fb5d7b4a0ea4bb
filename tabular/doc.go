// Package tabular models one column of a table by the others. It is gpdemo's fit,
// predict, update and compare, and gives the same numbers, warnings and files.
//
//	data, err := frame.ReadFile(ctx, "houses.csv", nil)
//	houses, err := tabular.Fit(ctx, data, &tabular.Spec{Y: []string{"price"}})
//	at, err := houses.Predict(ctx, points) // a frame, matched by name
//	fmt.Println(at.Mean[0])
//
// Words are categories, identifiers are left out, and an empty input loses no row.
// The likelihood, the scale and the kernel are chosen by optimize.Auto. Read the
// model's [Report] for what was chosen, and for any reason to doubt it.
//
// A model never changes, so any number of goroutines may use one.
package tabular
