// Package experiment suggests the next experiment, given those so far: Bayesian optimisation.
//
// [Suggest] is the one call. The table of runs is its only state, so runs may be added,
// corrected or removed between calls, and the same table and seed give the same suggestion.
//
// A row whose result is missing is under way. One whose result is [Failed], or the word
// "failed", gave none, and its region is avoided.
//
// The first few runs fill the space evenly. After that each result has a Gaussian
// process, and the next run is where the expected improvement is highest: of the
// best result, or of the volume that the Pareto front of several goals encloses.
package experiment
