package forecast_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"example.com/covary/forecast"
)

func Example() {
	ctx := context.Background()
	sales := []float64{52, 61, 80, 57, 55, 66, 83, 62, 60, 69, 90, 65, 63, 75, 94, 70}
	quarters := make([]time.Time, len(sales))
	for i := range quarters {
		quarters[i] = time.Date(2022, time.Month(1+3*i), 1, 0, 0, 0, 0, time.UTC)
	}
	model, err := forecast.Fit(ctx, forecast.Dated(quarters, sales), nil)
	if err != nil {
		log.Fatal(err)
	}
	next, err := model.Ahead(ctx, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Seasons[0].Name)
	for i, t := range next.Times {
		lower, upper := next.Interval(i, 0.95)
		fmt.Printf("%s: %.0f (%.0f to %.0f)\n", forecast.Time(t, time.UTC).Format("Jan 2006"), next.Mean[i], lower, upper)
	}
	// Output:
	// yearly
	// Jan 2026: 67 (63 to 72)
	// Apr 2026: 79 (73 to 85)
	// Jul 2026: 99 (92 to 107)
}
