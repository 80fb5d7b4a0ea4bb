package table

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/fault"
)

func TestParquetEqualsItsCSV(t *testing.T) {
	for file, text := range map[string]string{
		"types": `,day,naive,berlin,clock,shop,open,single,small,unsigned,price,place.lat,y
7,1969-12-31,2024-03-30 12:00,2024-03-30 13:00+01:00,0.25,north,1,0.1,-3,4000000000,-1.2340,1.5,0.30000000000000004
3,,,,,,,,,,,,
12,2024-02-29,2024-03-31 12:00:00.25,2024-03-31 14:00:00.25+02:00,0.75,Totally,0,-2.5,7,1,950,2.5,1.234`,
		"spark": "naive,y\n2024-03-30 12:00,0.30000000000000004\nNA,NA\n2024-03-31 12:00:00.25,1.234",
	} {
		packed, err := os.ReadFile("testdata/" + file + ".parquet")
		require.NoError(t, err)
		got, err := Read(t.Context(), bytes.NewReader(packed), "f", Options{})
		require.NoError(t, err)
		want, err := Read(t.Context(), bytes.NewReader([]byte(text)), "f", Options{})
		require.NoError(t, err)
		require.Len(t, got.Columns, len(want.Columns))
		for j, c := range want.Columns {
			assert.Equal(t, c.Name, got.Columns[j].Name)
			assert.Equal(t, c.Kind, got.Columns[j].Kind, c.Name)
			for row := range want.Rows {
				assert.InDelta(t, c.Value(row), got.Columns[j].Value(row), 0, c.Name)
			}
		}
	}
}

func TestDamagedParquetIsRefusedOrRead(t *testing.T) {
	packed, err := os.ReadFile("testdata/spark.parquet")
	require.NoError(t, err)
	_, err = Read(t.Context(), bytes.NewReader(packed[:len(packed)-9]), "f", Options{})
	assert.ErrorContains(t, err, "cut short")
	for i := range packed {
		damaged := bytes.Clone(packed)
		damaged[i] = 0
		if _, err := Read(t.Context(), bytes.NewReader(damaged), "f", Options{}); err != nil && !errors.Is(err, fault.ErrTooLarge) {
			assert.ErrorIs(t, err, fault.ErrData, "byte %d", i)
		}
	}
}
