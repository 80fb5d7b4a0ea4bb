// Package optimize chooses the parameters and the structure of a model by its
// evidence.
//
// [Complete] turns a kernel expression into a model with start values that suit
// the data, and [Fit] maximises its evidence. That is all that most uses need:
//
//	model, err := optimize.Complete("matern52", data)
//	result, err := optimize.Fit(ctx, model, data, nil)
//	prediction, err := result.Posterior.Predict(ctx, x)
//
// With few rows, one set of parameters understates the uncertainty:
// [Marginalize] averages over them instead. [Compare] ranks models by the
// evidence so integrated, [Search] grows a kernel by it, and [Explain] puts
// the result into words.
//
// Each job has its files: complete*, fit*, integrate*, compare*, search* and diagnose*.
//
// Start values, search ranges and priors all come from the data, so nothing
// needs rescaling. The same inputs and seed give the same result on any number
// of cores. Read the Warnings of each result: they are how a doubtful fit says so.
package optimize
