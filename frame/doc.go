// Package frame holds named columns of numbers, words and times, from a file or from Go.
// Packages tabular, forecast and experiment take their data as frames.
//
//	data, err := frame.ReadFile(ctx, "houses.xlsx", nil)
//	data, err := frame.New(frame.Numbers("area", areas), frame.Strings("town", towns))
//
// [Read] takes files as people save them, and works out the separator, the header
// and the notation of numbers and dates. A bad cell is an error only for a caller
// that uses its column: see [Column.Check].
//
// Frames and columns never change, so any number of goroutines may share them.
package frame
