package parquet

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

const localTime = "2006-01-02T15:04:05.999999999"

// spell writes a value by its logical type or, if it has none, by how it is stored.
func (c Column) spell(v parquet.Value) string {
	if v.IsNull() {
		return ""
	}
	switch t := cmp.Or(c.leaf.Type().LogicalType(), &format.LogicalType{}).Value.(type) {
	case *format.DateType:
		return time.Unix(integer(v)*86400, 0).UTC().Format(time.DateOnly)
	case *format.TimeType:
		return instant(integer(v), t.Unit).Format("15:04:05.999999999")
	case *format.TimestampType:
		if t.IsAdjustedToUTC {
			return instant(integer(v), t.Unit).In(c.zone).Format(time.RFC3339Nano)
		}
		return instant(integer(v), t.Unit).Format(localTime)
	case *format.DecimalType:
		value, _ := strconv.ParseFloat(fmt.Sprintf("%ve%d", unscaled(v), -t.Scale), 64)
		return strconv.FormatFloat(value, 'f', -1, 64)
	case *format.IntType:
		if !t.IsSigned {
			return strconv.FormatUint(v.Uint64()&(1<<t.BitWidth-1), 10)
		}
	}
	switch v.Kind() {
	case parquet.Boolean:
		return strings.ToUpper(v.String())
	case parquet.Float:
		return strconv.FormatFloat(float64(v.Float()), 'g', -1, 32)
	case parquet.Double:
		return strconv.FormatFloat(v.Double(), 'g', -1, 64)
	case parquet.Int96: // Spark's timestamp: nanoseconds, then a Julian day
		const julian1970 = 2440588
		parts := v.Int96()
		return time.Unix((int64(parts[2])-julian1970)*86400, parts.Int64()).UTC().Format(localTime)
	case parquet.FixedLenByteArray: // such as a UUID; the prefix keeps it from being read as a number
		return "0x" + hex.EncodeToString(v.ByteArray())
	}
	return strings.ToValidUTF8(v.String(), "\uFFFD")
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func instant(ticks int64, unit format.TimeUnit) time.Time {
	perSecond := int64(time.Second / unit.Value.Duration())
	return time.Unix(ticks/perSecond, ticks%perSecond*int64(unit.Value.Duration())).UTC()
}

// unscaled returns a decimal's digits, which long ones hold in big-endian two's complement.
func unscaled(v parquet.Value) *big.Int {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return big.NewInt(integer(v))
	}
	raw := v.ByteArray()
	n := new(big.Int).SetBytes(raw)
	if len(raw) > 0 && raw[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
	}
	return n
}
