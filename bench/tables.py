#!/usr/bin/env python3
"""Score gpdemo on a folder of tables, beside the losses of another tool.

The folder holds NAME-train.csv and NAME-test.csv for each table, gzipped or not, and suite.csv with the columns table, target,
kind (value or label) and catboost, which is the loss to beat. Each table is fitted with no flag but --y.
"""
import argparse
import csv
import gzip
import io
import math
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

Row = dict[str, str]


def rows_of(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text)))


def read(path: Path) -> list[Row]:
    content = path.read_bytes()
    return rows_of((gzip.decompress(content) if path.suffix == ".gz" else content).decode())


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def predict(gpdemo: str, train: Path, test: Path, target: str) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.json"
        subprocess.run([gpdemo, "fit", train, "--y", target, "-o", model], check=True, capture_output=True)
        return rows_of(subprocess.run([gpdemo, "predict", model, test], check=True, capture_output=True, text=True).stdout)


def measure(gpdemo: str, folder: Path, table: Row) -> dict[str, float]:
    """The loss is the RMSE of the mean or, for labels, the log loss. A row without a prediction is an error."""
    train, test = (next(folder.glob(f"{table['table']}-{part}.csv*")) for part in ("train", "test"))
    start = children_seconds()
    predictions = predict(gpdemo, train, test, table["target"])
    seconds = children_seconds() - start
    truths = [row[table["target"]] for row in read(test)]
    known = [(row, y) for row, y in zip(predictions, truths, strict=True) if y not in ("", "NA")]
    figures: dict[str, float] = {}
    if table["kind"] == "label":
        loss = -statistics.mean(float(row["log_density"]) for row, _ in known)
    else:
        loss = math.sqrt(statistics.mean((float(row["mean"]) - float(y)) ** 2 for row, y in known))
        figures["coverage"] = statistics.mean(float(row["lower"]) <= float(y) <= float(row["upper"]) for row, y in known)
    return {"loss": loss, "ratio": loss / float(table["catboost"]), "seconds": seconds, **figures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpdemo")
    parser.add_argument("folder", type=Path)
    parser.add_argument("tables", nargs="*", help="only these")
    args = parser.parse_args()
    results = []
    for table in read(args.folder / "suite.csv"):
        if not args.tables or table["table"] in args.tables:
            results.append(measure(args.gpdemo, args.folder, table))
            print(f"{table['table']:12}", "  ".join(f"{name} {value:.4g}" for name, value in results[-1].items()), flush=True)
    ratios = [result["ratio"] for result in results]
    print(f"ratio: geometric mean {statistics.geometric_mean(ratios):.3f}, worst {max(ratios):.2f},",
          f"below 1 on {sum(ratio < 1 for ratio in ratios)} of {len(ratios)};",
          f"{sum(result['seconds'] for result in results):.0f} processor seconds")


if __name__ == "__main__":
    main()
