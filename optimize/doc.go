// Package optimize chooses a model for data in matrices, and fits it.
//
// [Auto] does all of that, as gpdemo fit does:
//
//	choice, err := optimize.Auto(ctx, data, nil)
//	prediction, err := choice.Predictor.Predict(ctx, x)
//
// To take the steps yourself, [Complete] turns a kernel expression into a model with
// start values that suit the data, and [Fit] maximises its evidence. With few rows, one
// set of parameters understates the uncertainty: [Marginalize] averages over them
// instead. [Compare] ranks models by the evidence so integrated, [Search] grows a
// kernel by it, and [Explain] puts the result into words.
//
// Start values, search ranges and priors all come from the data, so nothing
// needs rescaling. The same inputs and seed give the same result on any number
// of cores. Read the Warnings of each result: they are how a doubtful fit says so.
package optimize
