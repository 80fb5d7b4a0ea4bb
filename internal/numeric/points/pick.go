package points

// Pick returns the values in the given rows, in that order. An optional list that is empty stays so.
func Pick[T any](values []T, rows []int) []T {
	if len(values) == 0 {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// UpTo returns the rows 0 to n − 1.
func UpTo(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}
