"""Writes the Parquet files that the tests read, with Arrow's own writer."""

import datetime as dt
import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

times = [dt.datetime(2024, 3, 30, 12, tzinfo=dt.UTC), None, dt.datetime(2024, 3, 31, 12, 0, 0, 250000, tzinfo=dt.UTC)]
table = pa.table(
    {
        "day": pa.array([dt.date(1969, 12, 31), None, dt.date(2024, 2, 29)]),
        "naive": pa.array(times, pa.timestamp("ms")),
        "berlin": pa.array(times, pa.timestamp("ns", "Europe/Berlin")),
        "clock": pa.array([dt.time(6), None, dt.time(18)], pa.time32("ms")),
        "shop": pa.array(["north", None, "Total"]).dictionary_encode(),
        "open": [True, None, False],
        "single": pa.array([0.1, None, -2.5], pa.float32()),
        "small": pa.array([-3, None, 7], pa.int8()),
        "unsigned": pa.array([4_000_000_000, None, 1], pa.uint32()),
        "price": pa.array([Decimal("-1.234"), None, Decimal("950.000")], pa.decimal128(20, 3)),
        "tags": [[1, 2], None, []],
        "place": [{"lat": 1.5}, None, {"lat": 2.5}],
        "y": [0.1 + 0.2, float("nan"), 1.234],
        "__index_level_0__": [7, 3, 12],
    }
)
pandas = {"index_columns": ["__index_level_0__"], "columns": [{"field_name": "berlin", "metadata": {"timezone": "Europe/Berlin"}}]}
pq.write_table(table.replace_schema_metadata({"pandas": json.dumps(pandas)}), "types.parquet", row_group_size=2)
pq.write_table(table.select(["naive", "y"]), "spark.parquet", compression="zstd", use_deprecated_int96_timestamps=True)
