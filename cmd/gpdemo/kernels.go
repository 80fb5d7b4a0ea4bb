package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/kernels"
)

func newKernelsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "kernels",
		Short:   "List the kernels, with their formulas",
		Example: "  gpdemo kernels",
		Args:    arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var r report
			for _, entry := range kernels.Catalog() {
				r.line("%s(%s)", entry.Name, strings.Join(entry.Args, ", "))
				r.line("    %s", entry.Use)
				r.line("    k(x, y) = %s", entry.Formula)
				r.gap()
			}
			r.text.WriteString(`Here r² = Σ((x_d − y_d)/length_d)², with one length or one per column.

Join kernels with + and *; a number in front is a variance. Arguments that are
left out are fitted from the data. fixed(v) is not fitted, and bounded(v, min, max)
is fitted within limits:

    --kernel 'rbf + matern32(length=bounded(400, 100, 5000))*periodic(period=fixed(365.25))'
`)
			return r.print(cmd)
		},
	}
}
