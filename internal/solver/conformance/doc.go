// Package conformance holds the tests that every solver must pass. A new solver
// is one row of the table in solvers_test.go.
package conformance
