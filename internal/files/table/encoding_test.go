package table

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func TestNamedEncodings(t *testing.T) {
	const text = "день,цена\n1,5\n2,7\n"
	for name, e := range map[string]encoding.Encoding{
		"windows-1251": charmap.Windows1251, "shift_jis": japanese.ShiftJIS, "utf-16be": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		table, err := Read(t.Context(), strings.NewReader(encoded(t, e, text)), "f", Options{Encoding: strings.ToUpper(name)})
		require.NoError(t, err)
		assert.Equal(t, "цена", table.Columns[1].Name)
		assert.Equal(t, "read the text as "+name, table.Notes[0].Message)
	}
	for name, want := range map[string]string{"utf-8": "line 1 has bytes that are not utf-8", "klingon": "takes a WHATWG name"} {
		_, err := Read(t.Context(), strings.NewReader(encoded(t, charmap.Windows1251, text)), "f", Options{Encoding: name})
		assert.ErrorContains(t, err, want)
	}
}

func TestABadFirstRowIsNotTakenForAMissingColumn(t *testing.T) {
	for _, text := range []string{"x\noops\n1\n2\n", "site,x\nA,oops\nB,2\nC,3\n"} {
		table, err := Read(t.Context(), strings.NewReader(text), "f", Options{})
		require.NoError(t, err)
		assert.ErrorContains(t, table.BadCellUnder("x"), `line 2, column "x": "oops" is not a number`)
		assert.NoError(t, table.BadCellUnder("z"))
	}
}
