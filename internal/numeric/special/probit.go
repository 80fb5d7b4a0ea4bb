package special

// The table holds Taylor series of ln Φ about evenly spaced points.
const (
	tableReach  = 9  // from −tableReach to tableReach
	tableSteps  = 16 // to the unit
	tableDegree = 7
)

// probitTable comes from the equation h′ = −h·(z + h) of the hazard h = (ln Φ)′.
var probitTable = func() (table [2*tableReach*tableSteps + 1][tableDegree + 1]float64) {
	for i := range table {
		z := float64(i)/tableSteps - tableReach
		var hazard [tableDegree]float64
		table[i][0], hazard[0] = LogNormalCDF(z)
		for n := range tableDegree - 1 {
			product := z * hazard[n]
			if n > 0 {
				product += hazard[n-1]
			}
			for j := range n + 1 {
				product += hazard[j] * hazard[n-j]
			}
			hazard[n+1] = -product / float64(n+1)
		}
		for n, coefficient := range hazard {
			table[i][n+1] = coefficient / float64(n+1)
		}
	}
	return table
}()

// QuickLogNormalCDF is LogNormalCDF to within 1e-12, several times faster. Classes
// need it for every class at every node of every row's quadrature.
func QuickLogNormalCDF(z float64) (logCDF, hazard float64) {
	if z > tableReach {
		return 0, 0
	}
	if !(z > -tableReach) {
		return LogNormalCDF(z)
	}
	i := int((z+tableReach)*tableSteps + 0.5)
	offset, series := z-(float64(i)/tableSteps-tableReach), &probitTable[i]
	// Estrin's scheme, whose products do not wait for each other as those of Horner's rule do.
	square := offset * offset
	logCDF = series[0] + series[1]*offset + square*(series[2]+series[3]*offset) + square*square*(series[4]+series[5]*offset+square*(series[6]+series[7]*offset))
	hazard = series[1] + 2*series[2]*offset + square*(3*series[3]+4*series[4]*offset) + square*square*(5*series[5]+6*series[6]*offset+square*7*series[7])
	return logCDF, hazard
}
