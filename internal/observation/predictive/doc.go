// Package predictive holds the distributions of new observations, and turns what is
// known of the latent function into them. Those of counts and labels are beside their likelihoods.
package predictive
