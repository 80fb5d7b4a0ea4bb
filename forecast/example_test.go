package forecast_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"example.com/covary/forecast"
	"example.com/covary/frame"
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
	// Apr 2026: 79 (74 to 85)
	// Jul 2026: 100 (92 to 107)
}

func ExampleRun() {
	const file = `shop,month,sales
north,2024-01,3
north,2024-02,0
north,2024-03,1
north,2024-04,0
north,2024-05,0
north,2024-06,2
south,2024-01,120
south,2024-02,131
south,2024-03,118
south,2024-04,127
south,2024-05,135
south,2024-06,124
`
	ctx := context.Background()
	data, err := frame.Read(ctx, strings.NewReader(file), nil)
	if err != nil {
		log.Fatal(err)
	}
	report, err := forecast.Run(ctx, data, &forecast.Spec{By: []string{"shop"}, Ahead: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range report.Forecasted() {
		next := s.Forecast[0]
		fmt.Printf("%s, %s: %.0f (%.0f to %.0f)\n", s.Key, next.Time, next.Mean, next.Lower, next.Upper)
	}
	// Output:
	// shop north, 2024-07-01: 1 (0 to 5)
	// shop south, 2024-07-01: 126 (106 to 147)
}
