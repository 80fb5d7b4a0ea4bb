package tabular_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/tabular"
)

// A column of words is a category, and the row without rain is kept.
func Example() {
	ctx := context.Background()
	data, err := frame.Read(ctx, strings.NewReader(`soil,rain,yield
clay,10,3.1
clay,20,4.0
clay,30,5.1
clay,40,5.9
clay,50,7.0
sand,10,1.0
sand,20,2.1
sand,,3.0
sand,40,3.9
sand,50,5.1`), nil)
	if err != nil {
		log.Fatal(err)
	}
	fields, err := tabular.Fit(ctx, data, &tabular.Spec{Y: []string{"yield"}})
	if err != nil {
		log.Fatal(err)
	}
	points, _ := frame.New(frame.Strings("soil", []string{"clay", "sand"}), frame.Numbers("rain", []float64{40, 40}))
	at, err := fields.Predict(ctx, points)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d rows: %.0f on clay, %.0f on sand\n", fields.Report.Rows, at.Mean[0], at.Mean[1])
	// Output: 10 rows: 6 on clay, 4 on sand
}
